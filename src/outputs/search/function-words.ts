import stopword from 'stopword';

/** The library's lists are made for statements, and lack some of the words that ask. */
const ASKING: Readonly<Record<string, string>> = {
  eng: "why when does not can't don't doesn't isn't won't i'm its so",
  fra: 'comment pourquoi quand quoi combien puis peut peux dois faut',
  spa: 'cómo cuál cuáles cuándo dónde cuánto puedo puede debo es',
  ita: 'cosa quando qual posso può devo',
  por: 'qual quais onde porque posso pode devo',
  nld: 'waarom wanneer waar welke',
  rus: 'почему зачем какой какие сколько могу',
  zho: '如何 怎么 怎样 怎么样 什么 为什么 哪里 哪些 可以 能 怎麼 怎樣 什麼 為什麼 嗎',
  jpn: 'どう どうやって どの どこ なぜ 何 いつ いい よい ば す 方法',
  kor: '어떻게 왜 무엇 무엇인가요 하나요 합니까 있나요 방법',
  tha: 'อย่างไร ยังไง ทำไม ไหม ไร วิธี',
};

const LANGUAGES = Object.entries(stopword).flatMap(([code, words]: [string, unknown]) =>
  Array.isArray(words) && /^[a-z]/.test(code) ? [[...(words as string[]), ...(ASKING[code]?.split(' ') ?? [])]] : [],
);

/**
 * Those of a query's lower-case words that only make it a sentence. The language is the one that has most of them, and
 * one word alone shows no language: "comment" asks in French, and is a topic in English.
 */
export function functionWordsAmong(words: readonly string[], isQuestion: boolean): Set<string> {
  const distinct = [...new Set(words)];
  const found = LANGUAGES.map((language) => distinct.filter((word) => language.includes(word)));
  const most = Math.max(...found.map(({ length }) => length));
  return new Set(most >= (isQuestion ? 1 : 2) ? found.filter(({ length }) => length === most).flat() : []);
}
