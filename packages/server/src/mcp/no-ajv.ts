/**
 * The bundle has this in place of the SDK's JSON Schema validator. The SDK builds one for every client, which slows
 * each start, and uses it only for elicitation, which this server never asks for.
 */
export class AjvJsonSchemaValidator {
  getValidator(): never {
    throw new Error(
      "Ajv is left out of the bundle. To use elicitation, remove the no-ajv plugin from scripts/build.ts.",
    );
  }
}
