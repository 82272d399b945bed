// Schemas to start from.

/** @param {Record<string, object>} properties */
const closedObject = (properties) => ({ type: "object", properties, required: Object.keys(properties), additionalProperties: false });

/** @type {Record<string, object>} */
const schemaTemplates = {
  Classification: closedObject({
    reason: { type: "string", description: "Why the label fits, in one sentence." },
    label: { type: "string", enum: ["bug", "feature", "question"] },
    confidence: { type: "number", minimum: 0, maximum: 1 },
  }),
  Extraction: closedObject({
    entities: { type: "array", items: closedObject({ name: { type: "string" }, kind: { type: "string", enum: ["person", "place", "organisation"] } }) },
  }),
  Summary: closedObject({
    title: { type: "string", maxLength: 80 },
    points: { type: "array", items: { type: "string" }, minItems: 1, maxItems: 5 },
  }),
  "Code review": closedObject({
    findings: {
      type: "array",
      items: closedObject({ line: { type: "integer", minimum: 1 }, problem: { type: "string" }, fix: { type: ["string", "null"] } }),
    },
    approved: { type: "boolean" },
  }),
};
