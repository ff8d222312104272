import assert from 'node:assert/strict';
import fc from 'fast-check';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { DEFAULT_POLICY } from '../../src/domain/policy.js';
import { useCorp } from '../records/corp.js';

const RUNS = { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: Number(process.env.FUZZ_RUNS ?? 100) };

const AWKWARD = [
  ...[
    '',
    ' ',
    '\0',
    '\ud800',
    '"',
    '=1+1',
    '__proto__',
    'constructor',
    'lisi',
    'wmA',
    '华东',
    '是',
    'x'.repeat(3000),
  ],
  ...['0', '-0', '-1', '1e999', '1e-400', '2147483648', '99999999999999999999', '0x10', '５', '12%', 'NaN'],
  ...['0000-01-01', '2027-02-30', '9999-12-31', '2027/1/5', '0.0001s', '999999999d', '24:00-00:00', 'UTC'],
];
const word = fc.oneof({ weight: 4, arbitrary: fc.constantFrom(...AWKWARD) }, fc.string({ unit: 'binary' }));

const pathsIn = (value: unknown): string[][] =>
  typeof value === 'object' && value !== null
    ? Object.entries(value).flatMap(([key, child]) => [
        [key],
        ...pathsIn(child).map((path) => [key, ...path]),
      ])
    : [];

/** Edits of a text: where, how much to cut, and what to put there. */
const edits = (insert: fc.Arbitrary<string>) =>
  fc.array(fc.tuple(fc.nat(), fc.nat(8), insert), { minLength: 1, maxLength: 3 });

const edited = (text: string, changes: [number, number, string][]) =>
  changes.reduce((now, [place, cut, insert]) => {
    const at = place % (now.length + 1);
    return now.slice(0, at) + insert + now.slice(at + cut);
  }, text);

describe('fuzzing', () => {
  const corp = useCorp();

  /** Every input is taken, or refused with a cause and no change. Both must happen, or the inputs are poor. */
  async function fuzz<Input>(inputs: fc.Arbitrary<Input>, send: (input: Input) => Promise<any>) {
    const state = () =>
      corp.query(`select (select max(version) from policies), (select json_agg(m order by id) from members m) as members,
                         (select json_agg(c order by id) from customers c) as customers`);
    const taken = new Set<boolean>();
    const holds = fc.asyncProperty(inputs, async (input) => {
      const before = await state();
      const { status, body } = await send(input);
      assert.ok([200, 400, 403, 409, 413, 422].includes(status), `${status} ${JSON.stringify(body)}`);
      taken.add(status === 200);
      if (status === 200) return;
      assert.ok(body.detail);
      assert.deepEqual(await state(), before);
    });
    await fc.assert(holds, RUNS);
    assert.equal(taken.size, 2);
  }

  it('the policy: any value in any place', async () => {
    const rule = {
      name: 'a',
      when: { tier: ['vip'] },
      to: { members: ['lisi'], departments: [2], same: ['tier'] },
    };
    const whole = { ...DEFAULT_POLICY, rules: [rule], tagGroups: { 地区: 'region' } };
    const value = fc.oneof(word, fc.integer(), fc.double(), fc.jsonValue(), fc.dictionary(word, word));
    await fuzz(fc.tuple(fc.constantFrom(...pathsIn(whole)), value), async ([path, replacement]) => {
      const patch = structuredClone(whole);
      path.slice(0, -1).reduce((part, key) => part[key], patch)[path.at(-1)!] = replacement;
      const reply = await corp.patch('/v1/policy', patch);
      assert.equal((await corp.get('/v1/policy')).status, 200);
      return reply;
    });
  });

  it('the policy: mangled JSON', async () => {
    const text = JSON.stringify(
      { caps: { daily: 30 }, timing: { poll: '10m' }, fallback: ['pool'] },
      null,
      8,
    );
    await fuzz(edits(word), (changes) => corp.patch('/v1/policy', edited(text, changes)));
  });

  for (const [subject, id] of [
    ['members', 'lisi'],
    ['customers', 'wmA'],
  ]) {
    const upload = (file: string | Buffer) => corp.post(`/v1/imports/${subject}`, file);
    const exported = async (format: string): Promise<Buffer> =>
      (await corp.get(`/v1/exports/${subject}?format=${format}`)).body;

    it(`${subject}: any text in any column`, async () => {
      const [key, ...columns] = (await exported('csv')).toString().trim().split('\r\n')[0].split(',');
      const cells = fc.uniqueArray(fc.tuple(fc.constantFrom(...columns), word), {
        ...{ minLength: 1, maxLength: 2 },
        selector: ([column]) => column,
      });
      await fuzz(cells, (row) => {
        const texts = row.map(([, text]) => `"${text.replaceAll('"', '""')}"`);
        return upload(`${key},${row.map(([column]) => column).join()}\n${id},${texts.join()}`);
      });
    });

    it(`${subject}: a mangled CSV file`, async () => {
      const text = (await exported('csv')).toString();
      await fuzz(edits(fc.oneof(word, fc.constantFrom(',', '\n', '\t'))), (changes) =>
        upload(edited(text, changes)),
      );
    });
  }

  const workbook = async (): Promise<Buffer> => (await corp.get('/v1/exports/members?format=xlsx')).body;
  const upload = (file: Uint8Array) => corp.post('/v1/imports/members', Buffer.from(file));

  it('a workbook with any attribute or text changed', async () => {
    const parts = unzipSync(await workbook());
    const names = Object.keys(parts).filter((name) => name.startsWith('xl/') && parts[name].length > 0);
    const value = fc.oneof(
      word,
      fc.constantFrom('XFD1048576', 'A0', 'ZZZZZZZZ1', 'b', 'd', 'e', 's', '../x'),
    );
    await fuzz(fc.tuple(fc.constantFrom(...names), fc.nat(), value), ([name, place, text]) => {
      const xml = strFromU8(parts[name]);
      const values = [...xml.matchAll(/(?<==")[^"]*|(?<=>)[^<]+/g)];
      const { index, 0: old } = values[place % values.length];
      return upload(zipSync({ ...parts, [name]: strToU8(edited(xml, [[index, old.length, text]])) }));
    });
  });

  it('a workbook with any byte changed', async () => {
    const file = await workbook();
    await fuzz(fc.tuple(fc.nat(), fc.nat(255)), ([place, byte]) =>
      upload(file.with(place % file.length, byte)),
    );
  });
});
