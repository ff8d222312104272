/** The OpenAPI 3.1 document, made from the schemas that validate requests and shape replies. */
import { z } from 'zod';
import { groupBy } from '../domain/sets.js';
import { CALLBACK_SOURCES } from '../operations/events.js';
import { problemSchema } from './problems.js';
import { isSafe, successStatus, type Route } from './route.js';

type JsonSchema = z.core.JSONSchema.BaseSchema;
type Direction = 'input' | 'output';

/** A default makes a field optional in a request and certain in a reply, so each direction has its own names. */
const SUFFIX: Record<Direction, string> = { input: 'Input', output: '' };

function createComponents() {
  const schemas: Record<string, JsonSchema> = {};
  function describe(schema: z.ZodType, io: Direction): JsonSchema {
    // Inside a wrapper, a named schema becomes a reference even when it is the whole body.
    const described = z.toJSONSchema(z.object({ schema }), {
      io,
      unrepresentable: 'any',
      override({ zodSchema, jsonSchema }) {
        if (zodSchema instanceof z.ZodDate)
          Object.assign(jsonSchema, { type: 'string', format: 'date-time' });
        // Later releases may add fields to a reply.
        if (io === 'output' && jsonSchema.additionalProperties === false)
          delete jsonSchema.additionalProperties;
      },
    });
    const { $defs = {}, properties } = JSON.parse(
      JSON.stringify(described).replace(/"#\/\$defs\/(\w+)"/g, `"#/components/schemas/$1${SUFFIX[io]}"`),
    ) as { $defs?: Record<string, JsonSchema>; properties: { schema: JsonSchema } };
    for (const [name, { id, ...definition }] of Object.entries($defs))
      schemas[name + SUFFIX[io]] = definition;
    return properties.schema;
  }
  return { schemas, describe };
}
type Describe = ReturnType<typeof createComponents>['describe'];

const parametersOf = (place: 'path' | 'query', object: z.ZodObject | undefined, describe: Describe) =>
  Object.entries<z.ZodType>(object?.shape ?? {}).map(([name, schema]) => ({
    name,
    in: place,
    required: !schema.safeParse(undefined).success,
    schema: describe(schema, 'input'),
  }));

function contentOf(spec: z.ZodType | { mediaTypes: string[] }, io: Direction, describe: Describe) {
  if (spec instanceof z.ZodType) return { 'application/json': { schema: describe(spec, io) } };
  return Object.fromEntries(
    spec.mediaTypes.map((type) => [type, { schema: { type: 'string', format: 'binary' } }]),
  );
}

/** `POST /v1/batches/{id}/send-now` is `postBatchesByIdSendNow`. */
const operationId = ({ method, path }: Route) =>
  method +
  path
    .replace(/^\/v1|\}/g, '')
    .replaceAll('{', 'by-')
    .replace(/\W+(\w)/g, (_, letter: string) => letter.toUpperCase());

const IDEMPOTENCY_KEY = {
  name: 'Idempotency-Key',
  in: 'header',
  description:
    'A repeat with the same key and request creates nothing more. With another request it is refused.',
  schema: { type: 'string', minLength: 1, maxLength: 255 },
};
const PROBLEM = { $ref: '#/components/responses/Problem' };

function operationOf(route: Route, describe: Describe) {
  const { body, reply } = route;
  return {
    operationId: operationId(route),
    summary: route.summary,
    tags: [route.path.split('/')[2]],
    'x-least-role': route.role,
    'x-read-only': isSafe(route),
    parameters: [
      ...parametersOf('path', route.params, describe),
      ...parametersOf('query', route.query, describe),
      ...(route.idempotent ? [IDEMPOTENCY_KEY] : []),
    ],
    requestBody: body && {
      required: !(body instanceof z.ZodType && body.safeParse({}).success),
      content: contentOf(body, 'input', describe),
    },
    responses: {
      [successStatus(route)]: { description: 'Done', content: reply && contentOf(reply, 'output', describe) },
      default: PROBLEM,
    },
  };
}

const plain = (operationId: string, summary: string) => ({
  operationId,
  summary,
  tags: ['service'],
  responses: { 200: { description: 'Done' }, default: PROBLEM },
});
const keyless = (operationId: string, summary: string) => ({ ...plain(operationId, summary), security: [] });

const SERVICE_PATHS = {
  '/healthz': { get: keyless('getHealth', 'Whether the process is up') },
  '/readyz': { get: keyless('getReadiness', 'Whether the first copy of the corp is made') },
  '/openapi.json': { get: keyless('getOpenApi', 'This document') },
  '/metrics': { get: plain('getMetrics', "Metrics in Prometheus's text format") },
  ...Object.fromEntries(
    CALLBACK_SOURCES.map((source) => [
      `/callbacks/${source}`,
      {
        get: keyless(`${source}CallbackCheck`, "Answer WeCom's check of the address"),
        post: keyless(`${source}Callback`, 'Receive an encrypted event from WeCom'),
      },
    ]),
  ),
};

export function openApiDocument(routes: Route[]) {
  const { schemas, describe } = createComponents();
  const paths = [...groupBy(routes, (route) => route.path)].map(
    ([path, served]) =>
      [
        path,
        Object.fromEntries(served.map((route) => [route.method, operationOf(route, describe)])),
      ] as const,
  );
  const problem = { 'application/problem+json': { schema: describe(problemSchema, 'output') } };
  return {
    openapi: '3.1.0',
    info: { title: 'Handover', version: '1', description: 'Customer inheritance and assignment for WeCom.' },
    security: [{ key: [] }],
    paths: { ...SERVICE_PATHS, ...Object.fromEntries(paths) },
    components: {
      schemas,
      responses: { Problem: { description: 'An RFC 9457 problem', content: problem } },
      securitySchemes: { key: { type: 'http', scheme: 'bearer' } },
    },
  };
}
