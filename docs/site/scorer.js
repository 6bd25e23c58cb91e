// Ranks search results. Sphinx knows Python's dots but not C++'s colons, and lists parameters too.
var Scorer = {
  objNameMatch: 11, objPartialMatch: 6, objPrio: {}, objPrioDefault: 0,
  title: 15, partialTitle: 7, term: 5, partialTerm: 2,

  score([, title, , description, score]) {
    if (description?.includes(" parameter, in ")) return -1;
    const query = new URLSearchParams(location.search).get("q").trim().toLowerCase();
    const parts = title.toLowerCase().split(/\.|::/);
    const isExact = description && parts.at(-1) === query;
    if (description?.includes(" member, in ")) return isExact ? 10 : 1;
    return isExact ? 30 - parts.length : score;
  },
};
