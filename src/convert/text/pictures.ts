/** After such a name, a query only sizes the picture or keeps it out of a cache. */
export const QUERY_OF_PICTURE = /(?<=\.(?:png|jpe?g|gif|webp|avif|svg))\?.*/i;
