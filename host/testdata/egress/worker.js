const asked = new URLSearchParams(location.search);

addEventListener('install', e => {
  skipWaiting();
  if (asked.has('fetch')) e.waitUntil(fetch(asked.get('fetch')).catch(() => {}));
});

// These answers come from no server, so no request for them can be intercepted.
addEventListener('fetch', e => {
  const url = new URL(e.request.url);
  if (url.pathname === '/worker-redirect') e.respondWith(Response.redirect(url.searchParams.get('to')));
  if (url.pathname === '/worker-page') {
    e.respondWith(new Response('<h1>Outside</h1><script>fetch("/shown")</script>', {headers: {'Content-Type': 'text/html'}}));
  }
});
