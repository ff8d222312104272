import assert from 'node:assert/strict';
import { Validator } from '@seriousme/openapi-schema-validator';
import { z } from 'zod';
import { ROUTES } from '../../src/api/routes/index.js';
import { startApi, type Api } from './fixture.js';

describe('the OpenAPI document', () => {
  let api: Api;
  let document;
  before(async () => {
    api = await startApi();
    document = (await api.get('/openapi.json', { as: 'nobody' })).body;
  });
  after(() => api.stop());

  it('is valid OpenAPI 3.1, with every reference resolved', async () => {
    const validator = new Validator();
    assert.deepEqual(await validator.validate(structuredClone(document)), { valid: true });
    assert.equal(validator.version, '3.1');
  });

  it('has every route once, with the parameters of its path', () => {
    const operationIds = ROUTES.map(({ method, path }) => {
      const { operationId, parameters } = document.paths[path][method];
      const declared = parameters
        .filter((parameter) => parameter.in === 'path')
        .map(({ name }) => `{${name}}`);
      assert.deepEqual(declared, path.match(/\{\w+\}/g) ?? [], path);
      return operationId;
    });
    assert.equal(new Set(operationIds).size, ROUTES.length);
  });

  it('describes parameters and bodies as a caller writes them', () => {
    const limit = document.paths['/v1/transfers'].get.parameters.find(({ name }) => name === 'limit');
    assert.deepEqual([limit.required, limit.schema.type, limit.schema.maximum], [false, 'integer', 1000]);
    const { InServiceTransferInput, Transfer } = document.components.schemas;
    assert.deepEqual(InServiceTransferInput.required, ['from']);
    assert.equal(Transfer.properties.createdAt.format, 'date-time');
  });

  it('describes the replies that are really sent', async () => {
    const paths = [
      'status',
      'overview',
      'policy',
      'members',
      'batches',
      'batches/{id}',
      'transfers',
      'transfers/{id}',
      'pool',
      'feed',
    ];
    for (const path of paths.map((name) => `/v1/${name}`)) {
      const { schema } = document.paths[path].get.responses[200].content['application/json'];
      const whole = JSON.stringify({ ...schema, $defs: document.components.schemas });
      const described = z.fromJSONSchema(JSON.parse(whole.replaceAll('#/components/schemas/', '#/$defs/')));
      const { status, body } = await api.get(path.replace('{id}', '2'));
      assert.deepEqual([status, described.safeParse(body).error?.issues], [200, undefined], path);
    }
  });
});
