// A published input schema in words, for the reference page and the command line.

export interface PublishedSchema {
  type?: string;
  description?: string;
  enum?: string[];
  minimum?: number;
  maximum?: number;
  items?: PublishedSchema;
  properties?: Record<string, PublishedSchema>;
  required?: string[];
}

type Mark = (word: string) => string;

function typeOf(schema: PublishedSchema, code: Mark): string {
  const { type = "any", enum: options, items, minimum, maximum, properties = {} } = schema;
  if (options) return options.map(code).join(", ");
  if (items) return `list of ${typeOf(items, code)}`;
  const keys = Object.keys(properties);
  if (keys.length > 0) return `object: ${keys.map(code).join(", ")}`;
  if (minimum === undefined) return type;
  return maximum === undefined ? `${type} from ${minimum}` : `${type}, ${minimum} to ${maximum}`;
}

/** `code` marks the words that are typed as they stand. */
export function parametersOf(schema: PublishedSchema, code: Mark): [name: string, type: string, meaning: string][] {
  return Object.entries(schema.properties ?? {}).map(([name, field]) => [
    schema.required?.includes(name) ? `${code(name)} (required)` : code(name),
    typeOf(field, code),
    field.description ?? "",
  ]);
}
