// False Moths' part of the page: what sets it apart from the boxed game in the set-up.

export default { glance: { cards: [3, 6, 9], between: ["→", "→"] } };
