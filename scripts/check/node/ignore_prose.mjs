// A Stryker plugin. A test that spelled out every sentence in both languages would only repeat the source.
const isProse = ({ type, properties }) =>
  type === "ObjectExpression" && properties.map(({ key }) => key?.name).join() === "en,ru";

export const strykerPlugins = [{
  kind: "Ignore",
  name: "prose",
  value: { shouldIgnore: ({ node }) => isProse(node) ? "Prose" : undefined },
}];
