/**
 * `sign-out` and `destroy` say enough alone. `change` verbs also name pages and harmless buttons, and `visitor` verbs
 * act with no sign-in; both need something to act on.
 */
export type VerbKind = 'sign-out' | 'destroy' | 'change' | 'visitor';

export interface Verb {
  readonly kind: VerbKind;
  readonly isFirst: boolean;
  /** How many words stand beside it. */
  readonly others: number;
}

/** Only a prior: markup and the shape of an address find what these miss. A hyphen stands for a space or none. */
const VERBS: Record<VerbKind, string> = {
  'sign-out': `log-out log-off sign-out sign-off log-me-out auto-logout end-session expire-session session-end
    session-expire session-expired session-timeout abmelden abmeldung ausloggen déconnexion se-déconnecter déconnecter
    cerrar-sesión salir desconectar sair terminar-sessão encerrar-sessão esci disconnetti uitloggen afmelden logga-ut
    logg-ut log-ud kirjaudu-ulos wyloguj odhlásit kijelentkezés deconectare çıkış αποσύνδεση выйти выход вийти
    đăng-xuất keluar ออกจากระบบ تسجيل-الخروج خروج התנתק 退出 退出登录 注销 登出 ログアウト サインアウト 로그아웃`,
  destroy: `delete destroy remove erase purge trash move-to-trash unsubscribe revoke deactivate löschen loeschen
    entfernen abbestellen supprimer effacer désabonner se-désabonner eliminar borrar excluir apagar remover elimina
    cancella rimuovi verwijder verwijderen radera ta-bort slett slet poista usuń smazat odstranit törlés șterge sil
    διαγραφή удалить видалити отписаться xóa hapus ลบ حذف מחק 删除 刪除 移除 削除 退会 삭제`,
  change: `del rm cancel clear reset close archive approve reject accept decline ban disable enable toggle leave
    publish unpublish restore revert rollback mark-read mark-as-read mark-all-read stornieren kündigen annuler résilier
    cancelar anular annulla annuleren anuluj avbryt zrušit iptal отменить 取消 キャンセル 취소`,
  visitor: `add-to-cart add-cart cart-add add-to-basket basket-add add-to-bag add-to-wishlist wishlist-add
    add-to-compare compare-add buy-now vote upvote downvote like unlike dislike follow unfollow subscribe
    in-den-warenkorb abstimmen abonnieren ajouter-au-panier voter s-abonner añadir-al-carrito agregar-al-carrito votar
    suscribirse adicionar-ao-carrinho aggiungi-al-carrello vota in-winkelwagen do-koszyka głosuj do-košíku sepete-ekle
    в-корзину голосовать подписаться 加入购物车 加入購物車 投票 订阅 カートに入れる カートに追加 장바구니-담기`,
};
const MAX_VERB_WORDS = 3;
const ENTRIES = Object.entries(VERBS).flatMap(([kind, verbs]) =>
  verbs.split(/\s+/).map((verb) => [folded(verb).replaceAll('-', ''), kind as VerbKind] as const),
);
const KINDS = new Map(ENTRIES);
/** Chinese and Japanese put no space around a verb. */
const UNSPACED = new RegExp(
  [...KINDS.keys()]
    .filter((verb) => /[\u3040-\u9fff]/.test(verb))
    .sort((a, b) => b.length - a.length)
    .join('|'),
  'g',
);

function folded(text: string): string {
  return text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase().replaceAll('ı', 'i');
}

/** The words of a label or a name, in lower case and without accents. */
export function termsOf(text: string): string[] {
  const spaced = /[a-z][A-Z]/.test(text) ? text.replace(/([a-z])([A-Z])/g, '$1 $2') : text;
  if (!/[\u0080-\uffff]/.test(spaced)) return spaced.toLowerCase().match(/[a-z]+/g) ?? [];
  return (
    folded(spaced)
      .replace(UNSPACED, ' $& ')
      .match(/\p{L}+/gu) ?? []
  );
}

/** The verb that these words start or end with. */
export function verbIn(terms: readonly string[]): Verb | undefined {
  let [start, end] = ['', ''];
  let verb: Verb | undefined;
  for (let length = 1; length <= Math.min(terms.length, MAX_VERB_WORDS); length++) {
    start += terms[length - 1]!;
    end = terms[terms.length - length]! + end;
    const first = KINDS.get(start);
    const kind = first ?? KINDS.get(end);
    if (kind) verb = { kind, isFirst: first !== undefined, others: terms.length - length };
  }
  return verb;
}

export function isGrave({ kind }: Verb): boolean {
  return kind === 'sign-out' || kind === 'destroy';
}
