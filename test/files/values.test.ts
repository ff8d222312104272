import assert from 'node:assert/strict';
import fc from 'fast-check';
import { readDates } from '../../src/files/dates.js';
import { BadCell, readDecimal, readList, readWholeNumber, writeList } from '../../src/files/values.js';

describe('the value of a cell', () => {
  const dates = (cell: string) => readDates(cell, 'Asia/Shanghai');

  it('is a day in any spelling with one meaning', () => {
    const spellings = [
      '2027/1/5',
      '2027年1月5日',
      '2027.01.05',
      '20270105',
      '２０２７－１－５',
      '2027/1/5 0:00',
      '2027-01-05T00:00:00',
      '5-Jan-2027',
      'January 5, 2027',
    ];
    for (const cell of spellings) assert.deepEqual(dates(cell), ['2027-01-05'], cell);
    assert.deepEqual(dates('25/1/2027、1/25/2027'), ['2027-01-25', '2027-01-25']);
    assert.deepEqual(dates('2027/1/5 2:30 PM'), ['2027-01-05T14:30:00+08:00']);
    for (const cell of ['5/1/2027', '27/1/5', '2027/2/30', '1月5日', '46392', '2027/1/5 25:00']) {
      assert.throws(() => dates(cell), BadCell, cell);
    }
  });

  it('is a number in any spelling with one meaning', () => {
    assert.deepEqual(['0,357', '35.7 %', '３．５', '1E-3'].map(readDecimal), [0.357, 0.357, 3.5, 0.001]);
    assert.deepEqual(
      ['1,500', '1 500', '1500.0'].map((cell) => readWholeNumber(cell, 2000)),
      [1500, 1500, 1500],
    );
    for (const cell of ['1,500', '0x10', 'Infinity']) assert.throws(() => readDecimal(cell), BadCell, cell);
    for (const cell of ['1.000', '1.5', '-1', '2001'])
      assert.throws(() => readWholeNumber(cell, 2000), BadCell, cell);
  });

  it('is the list that was written, whatever its items hold', () => {
    const item = fc
      .string({ unit: fc.constantFrom(...'a东"、,，;| \n'), minLength: 1 })
      .filter((text) => text === text.trim());
    fc.assert(
      fc.property(fc.array(item), (items) => assert.deepEqual(readList(writeList(items)), items)),
      { seed: 1 },
    );
  });
});
