// The console's types of the API, made from the OpenAPI document. Git ignores the result.
import { writeFile } from 'node:fs/promises';
import openapiTS, { astToString, type OpenAPI3 } from 'openapi-typescript';
import { openApiDocument } from '../src/api/openapi.js';
import { ROUTES } from '../src/api/routes/index.js';
import { demoRoutes } from '../src/cli/demo/routes.js';

// Describing the demo's routes needs no simulator.
const routes = [...ROUTES, ...demoRoutes(undefined as never)];
const document: OpenAPI3 = JSON.parse(JSON.stringify(openApiDocument(routes)));
// A field with a default may be left out of a request. In a reply, the document requires it anyway.
const types = await openapiTS(document, { defaultNonNullable: false });
await writeFile(new URL('../src/console/api/openapi.d.ts', import.meta.url), astToString(types));
