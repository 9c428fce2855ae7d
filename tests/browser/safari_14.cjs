// Prints each thing in the given scripts and styles that Safari 14.0 on iOS lacks, by MDN's tables.

const fs = require("fs");
const acorn = require("acorn");
const walk = require("acorn-walk");
const cssTree = require("css-tree");
const { api, css, javascript } = require("@mdn/browser-compat-data");

// lib/old-safari.js stands in for these, and for gaps in a flex box.
const PROVIDED = new Set(["showModal", "AudioContext"]);
// Without these the page only looks plainer. Such a selector needs a rule of its own.
const HARMLESS = new Set(
  "accent-color backdrop cursor focus-visible inert marker scrollbar-width text-wrap".split(" "),
);
// A member's name does not tell whose it is, so it counts if one of these has it and nothing older does.
const ELEMENTS = /^(HTML\w*Element|Element|Node)$/;
const CALLED_ON = /^(Document|Event|Blob|Crypto|URL\w*|Response|Array|String|Map|Set|Promise)$/;

const supports = (feature, browser, version, prefix) =>
  [feature.__compat.support[browser] ?? []]
    .flat()
    .some(
      (it) =>
        parseFloat(String(it.version_added).replace("≤", "")) <= version &&
        !(parseFloat(it.version_removed) <= version) &&
        it.prefix === prefix &&
        !it.flags &&
        !it.alternative_name,
    );
const own = (table, name) => (table && Object.hasOwn(table, name) ? table[name] : undefined);
const lacks = (feature, prefix) => Boolean(feature?.__compat) && !supports(feature, "safari_ios", 14, prefix);

const members = Object.entries({ ...api, ...javascript.builtins }).flatMap(([owner, all]) =>
  Object.entries(all).flatMap(([name, feature]) => (feature.__compat ? [{ owner, name, feature }] : [])),
);
const old = new Set(members.filter((it) => !lacks(it.feature)).map((it) => it.name));
const newIn = (owners) =>
  new Set(
    members
      .filter((it) => owners.test(it.owner) && supports(it.feature, "chrome", Infinity) && !old.has(it.name))
      .map((it) => it.name),
  );
const [tooNew, tooNewToCall] = [newIn(ELEMENTS), newIn(CALLED_ON)];
const globalCalled = (name) => own(api, name) ?? own(javascript.builtins, name) ?? own(api.Window, name);
const ownerCalled = (name) => globalCalled(name[0].toUpperCase() + name.slice(1)) ?? globalCalled(name);

function checkScript(text, report) {
  let tree;
  try {
    tree = acorn.parse(text, { ecmaVersion: 2021, sourceType: "module", locations: true });
  } catch (error) {
    return report(error.loc.line, `syntax after ES2021, such as a top-level await (${error.message})`);
  }
  const declared = new Set();
  walk.full(tree, (node) => node.specifiers?.forEach((it) => declared.add(it.local?.name)));
  walk.simple(tree, { VariablePattern: (node) => declared.add(node.name) });
  const isGlobal = (node) => node.type === "Identifier" && !declared.has(node.name);
  walk.fullAncestor(tree, (node, _, path) => {
    const parent = path.at(-2);
    const isAskedFor = parent?.optional || (parent?.operator === "??" && parent.left === node);
    const found = (name) => PROVIDED.has(name) || HARMLESS.has(name) || isAskedFor || report(node.loc.start.line, name);
    if (isGlobal(node) && lacks(globalCalled(node.name))) found(node.name);
    const made = node.type === "NewExpression" && isGlobal(node.callee) && node.callee.name;
    if (made && lacks(own(globalCalled(made), made))) found(made);
    if (node.type === "MemberExpression" && !node.computed) {
      const [name, owner] = [node.property.name, isGlobal(node.object) && ownerCalled(node.object.name)];
      if (lacks(own(owner, `${name}_static`) ?? own(owner, name))) found(`${node.object.name}.${name}`);
      else if (tooNew.has(name) || (parent.callee === node && tooNewToCall.has(name))) found(name);
    }
    if (node.type === "ObjectExpression") node.properties.forEach(({ key }) => tooNew.has(key?.name) && found(key.name));
    if (/\(\?<[=!]/.test(node.regex?.pattern ?? (node.type === "Literal" ? node.value : ""))) found("lookbehind");
  });
}

function faultsOf(declaration) {
  const [, prefix, name] = /^(-webkit-)?(.*)$/.exec(declaration.property);
  const property = own(css.properties, name);
  const faults = lacks(property, prefix) && !HARMLESS.has(name) ? [name] : [];
  cssTree.walk(declaration.value, (node) => {
    if (node.type === "Dimension" && /^([dsl]v|cq|r?lh$|v[ib]$)/.test(node.unit)) faults.push(node.unit);
    if (node.type === "Function" && lacks(own(css.types, node.name) ?? own(css.types.color, node.name)))
      faults.push(`${node.name}()`);
    if (node.type === "Operator" && name === "content") faults.push("content with a / text");
    if (node.type !== "Identifier" || HARMLESS.has(name)) return;
    if (/^(justify-content|align-)/.test(name) && /^(start|end)$/.test(node.name))
      faults.push(`${name}: ${node.name} (write flex-${node.name})`);
    else if (!prefix && !lacks(property) && lacks(own(property, node.name))) faults.push(`${name}: ${node.name}`);
  });
  return faults;
}

function checkStyle(text, report) {
  cssTree.walk(cssTree.parse(text, { positions: true, parseCustomProperty: true }), function (node) {
    const found = (name) => report(node.loc.start.line, name);
    if (node.type === "Atrule" && node.name === "supports") return this.skip;
    if (node.type === "Atrule" && lacks(own(css["at-rules"], node.name))) found(`@${node.name}`);
    if (node.type === "FeatureRange") found("a range in a media query");
    if (node.type === "Block" && this.rule && node.children.some((it) => it.type !== "Declaration")) found("nesting");
    if (node.type.startsWith("Pseudo") && lacks(own(css.selectors, node.name)))
      if (!HARMLESS.has(node.name) || this.rule.prelude.children.size > 1) found(`:${node.name}`);
    if (node.type !== "Declaration") return;
    // Safari drops a declaration that it cannot read, and goes by another for the same property.
    const bare = (it) => it.property?.replace("-webkit-", "");
    const twins = this.block.children.filter((it) => bare(it) === bare(node));
    const isDropped = !/^--/.test(node.property) && !cssTree.find(node.value, (it) => it.name === "var");
    if (!(isDropped && twins.some((it) => !faultsOf(it).length))) faultsOf(node).forEach(found);
  });
}

for (const file of process.argv.slice(2)) {
  const report = (line, what) => console.log(`${file}:${line}: ${what}`);
  (file.endsWith(".css") ? checkStyle : checkScript)(fs.readFileSync(file, "utf8"), report);
}
