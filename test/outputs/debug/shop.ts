/** A page that the server writes in full but for its price table, with a menu, a banner and a broken script. */
export const SHOP: Record<string, { type: string; body: string }> = {
  '/prices': {
    type: 'text/html; charset=utf-8',
    body: `<!doctype html><html lang="en"><title>Flour prices | Millbrook</title>
<style>
  body { margin: 0; background: #fbf7ef; color: #33291c; font: 30px/1.5 Georgia, serif }
  nav, footer { padding: 24px 80px; background: #5c4326; color: #fff } nav a { margin-right: 40px; color: #fff }
  main { padding: 10px 80px 40px } table { width: 100%; border-collapse: collapse }
  td, th { padding: 10px; border-bottom: 2px solid #dccfb8; text-align: left }
  [role=dialog] { padding: 24px 80px; background: #f3dfae }
</style>
<nav><a href="/">Millbrook</a> <a href="/shop">Shop</a> <a href="/recipes">Recipes</a> <a href="/visit">Visit us</a></nav>
<main><article><h1>Flour prices</h1>
<p>We grind every sack to order on two French burr stones, and send it out the same week. Prices include delivery within the county.</p>
<div id="prices"></div>
<h2>Keeping it fresh</h2>
<p>Stoneground flour keeps its germ, so it spoils sooner than white flour. Store it somewhere cool and dry, and use it within three months.</p>
<p class="signature">Written by Ann, who has run the mill since 1998.</p>
</article></main>
<div role="dialog" class="cookie-banner">We use cookies to remember your basket. <button>Accept</button></div>
<footer>© Millbrook Mill. All rights reserved.</footer>
<script src="/reviews.js"></script>
<script>
  fetch('/api/prices').then((response) => response.json()).then((rows) => {
    prices.innerHTML = '<table><tr><th>Flour<th>Sack<th>Price' + rows.map((row) => '<tr><td>' + row.join('<td>')).join('') + '</table>';
  });
  showReviews();
</script>`,
  },
  '/api/prices': {
    type: 'application/json',
    body: JSON.stringify([
      ['Wholemeal', '8 kg', '£14.50'],
      ['Spelt', '8 kg', '£21.00'],
      ['Dark rye', '16 kg', '£27.75'],
    ]),
  },
};
