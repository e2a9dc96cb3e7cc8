import type { Element } from 'domhandler';
import { nameIn, tidy } from '../../extract/short-text.js';
import { Role } from '../../extract/roles.js';
import type { Range } from '../../extract/totals.js';
import { findElements, textOf } from '../../html/walk.js';
import { markupNamesOf, type Sheet } from './sheet.js';

const BUY_NAME =
  /add.{0,4}(?:cart|basket|bag)|(?:cart|basket|bag).{0,2}add|to.?(?:cart|basket)|buy|purchase|(?<![a-z])(?:qty|quantity|atc)/i;
const BUY_LINK_NAME = /add.{0,4}(?:cart|basket|bag)/i;
const STOCK_NAME = /stock|availab|inventory|sold.?out/i;
const OPTION_NAME =
  /variant|variation|swatch|(?:size|colou?r|option)s?[-_]*(?:list|select|pick|choos|group|value)|product[-_]*option/i;
const NOT_AN_OPTION = /qty|quantity|sort|country|currency|lang|rating|review|search|privacy|store|deliver|shipping/i;
const MAX_STOCK_WORDS = 12;
const MAX_OPTION_WORDS = 8;
const MAX_CHOICES = 60;

const controlNamesOf = (element: Element): string => `${markupNamesOf(element)} ${element.attribs.name ?? ''}`;

/** The first block in the range with a control that orders something, as its markup or its form's address shows. */
export function findBuyControl(sheet: Sheet, range: Range, name: number): number | undefined {
  return sheet.shownIn(range).find((at) => {
    const { controls, links, context } = sheet.blocks[at]!;
    if (!controls && !links && !(context & Role.control)) return false;
    const elements = [...sheet.elementsIn(at), ...sheet.nearBoxes(at, name, 3).map(({ element }) => element)];
    const isButton = controls > 0 || context & Role.control;
    return elements.some((element) => {
      const names = `${controlNamesOf(element)} ${element.attribs.action ?? ''}`;
      return isButton
        ? BUY_NAME.test(names) || /cart|basket/i.test(element.attribs.action ?? '')
        : BUY_LINK_NAME.test(names);
    });
  });
}

/** The line that says whether it can be had, and what its markup says of that. */
export function findStockLine(
  sheet: Sheet,
  blocks: readonly number[],
  name: number,
): { at: number; availability?: string } | undefined {
  for (const at of blocks) {
    const { words, size, controlSize, linkSize } = sheet.blocks[at]!;
    if (words === 0 || size > MAX_STOCK_WORDS || controlSize + linkSize > size / 2) continue;
    const names = sheet.namesAt(at, name, 1);
    if (!STOCK_NAME.test(names) || /notif|alert|store/i.test(names) || /[?؟？]/.test(sheet.blocks[at]!.text)) continue;
    const isOut = /out.?of.?stock|sold.?out|unavailable|no.?t?.?(?:in.?)?stock/i.test(names);
    return { at, availability: isOut ? 'OutOfStock' : /(?<![a-z])in.?stock/i.test(names) ? 'InStock' : undefined };
  }
  return undefined;
}

/** A choice that the buyer makes, such as a size. */
export interface Option {
  readonly label?: string;
  readonly choices: string[];
  /** The blocks that it was read from. */
  readonly blocks: number[];
}

function choicesOf(select: Element): string[] {
  const options = findElements(select, ({ name, attribs }) => name === 'option' && attribs.value !== '');
  const choices = options.flatMap((option) => tidy(textOf(option)) ?? []);
  // 1, 2, 3 is how many to buy.
  return choices.every((choice, at) => parseInt(choice) === at + 1) ? [] : choices;
}

/** Reads menus, groups of radio buttons, and rows of swatches. */
export function findOptions(sheet: Sheet, blocks: readonly number[], name: number): Option[] {
  const options = new Map<unknown, Option>();
  const labels = blocks.flatMap((at) =>
    sheet.elementsIn(at).flatMap((element) => (element.name === 'label' ? { element, at } : [])),
  );
  const labelFor = ({ attribs: { id } }: Element): (typeof labels)[number] | undefined =>
    labels.find(({ element }) => id && element.attribs.for === id);
  const add = (
    key: unknown,
    at: number,
    choices: readonly (string | undefined)[],
    own?: { element: Element; at: number },
  ): void => {
    if (!options.has(key)) {
      const before = blocks.findLast((other) => other < at && sheet.blocks[other]!.words > 0) ?? name;
      const { size, text, digits } = sheet.blocks[before]!;
      const isLabel =
        before !== name && size <= 3 && !digits && ![...options.values()].some(({ blocks }) => blocks.includes(before));
      const label = own ? nameIn(own.element) : isLabel ? tidy(text) : undefined;
      options.set(key, {
        label: label?.replace(/\s*[:：*].*/, ''),
        choices: [],
        blocks: label ? [own?.at ?? before] : [],
      });
    }
    const option = options.get(key)!;
    option.blocks.push(at);
    for (const choice of choices) if (choice && !option.choices.includes(choice)) option.choices.push(choice);
  };

  for (const at of blocks) {
    const elements = sheet.elementsIn(at);
    const fields = elements.filter((element) => element.name === 'select' || element.attribs.type === 'radio');
    for (const field of fields.filter((element) => !NOT_AN_OPTION.test(controlNamesOf(element)))) {
      const label = labelFor(field);
      if (field.name === 'select') add(field, at, choicesOf(field), label);
      else {
        const element = label?.element ?? (field.parent as Element);
        add(field.attribs.name, at, [element.name === 'label' ? nameIn(element) : undefined]);
        if (label) add(field.attribs.name, label.at, []);
      }
    }
    if (fields.length > 0) continue;
    const { box, text, size } = sheet.blocks[at]!;
    const item = sheet.layout.boxes[box]!;
    const buttons = elements.filter((element) => element.name === 'button');
    if (size > MAX_OPTION_WORDS * (buttons.length || 1) || (item.tag !== 'li' && buttons.length < 2)) continue;
    if (OPTION_NAME.test(sheet.namesAt(at, name, 3)))
      add(item.tag === 'li' ? item.parent : item, at, buttons.length > 1 ? buttons.map(nameIn) : [tidy(text)]);
  }
  const distinct = new Map([...options.values()].reverse().map((option) => [option.choices.join(), option]));
  return [...distinct.values()].reverse().filter(({ choices }) => choices.length > 1 && choices.length <= MAX_CHOICES);
}
