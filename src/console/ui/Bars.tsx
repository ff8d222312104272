/** The console's two charts: stacked bars by day, and by person. */
import { Button } from 'antd';
import { useState } from 'react';
import { Bar, BarChart, CartesianGrid, Tooltip, XAxis, YAxis } from 'recharts';
import type { Text } from '../../domain/text.js';
import { COLOURS } from '../styles/theme.js';
import { figure, t } from '../words/language.js';

interface Series<Row> {
  name: Text;
  colour: string;
  valueOf: (row: Row) => number;
}

interface BarsProps<Row> {
  title: string;
  rows: Row[];
  labelOf: (row: Row) => string;
  series: Series<Row>[];
}

const AXIS = { axisLine: false, tickLine: false, tick: { fill: COLOURS.muted } };
const BAR_PITCH = 30;
const LONGEST_NAME = 7;

/** A whole corp's bars take seconds to draw, and nobody reads them. */
const BARS_AT_FIRST = 20;

const tooltip = (
  <Tooltip
    cursor={{ fill: COLOURS.line, opacity: 0.5 }}
    separator=" "
    isAnimationActive={false}
    contentStyle={{ borderRadius: 8, borderColor: COLOURS.line }}
    itemStyle={{ color: COLOURS.muted }}
  />
);

const barOf = <Row,>({ name, colour, valueOf }: Series<Row>) => ({
  name: t(name),
  dataKey: valueOf,
  fill: colour,
  stackId: 'all',
  isAnimationActive: false,
});

function Legend<Row>({ series }: Pick<BarsProps<Row>, 'series'>) {
  return (
    <figcaption className="row muted legend">
      {series.map(({ name, colour }) => (
        <span key={colour}>
          <span className="dot" style={{ background: colour }} />
          {t(name)}
        </span>
      ))}
    </figcaption>
  );
}

export function BarsByDay<Row>({ title, rows, labelOf, series }: BarsProps<Row>) {
  return (
    <figure className="chart" aria-label={title}>
      <BarChart responsive width="100%" height={260} data={rows} margin={{ top: 8 }}>
        <CartesianGrid vertical={false} stroke={COLOURS.line} />
        <XAxis dataKey={labelOf} {...AXIS} minTickGap={24} />
        <YAxis {...AXIS} width={40} allowDecimals={false} />
        {tooltip}
        {series.map((each) => (
          <Bar key={each.colour} {...barOf(each)} maxBarSize={22} />
        ))}
      </BarChart>
      <Legend series={series} />
    </figure>
  );
}

export function BarsByPerson<Row>({
  title,
  rows: everyone,
  labelOf,
  series,
  noteOf,
}: BarsProps<Row> & { noteOf?: (row: Row) => string }) {
  const [showsAll, setShowsAll] = useState(false);
  const rows = showsAll ? everyone : everyone.slice(0, BARS_AT_FIRST);
  const total = (row: Row) => series.reduce((sum, { valueOf }) => sum + valueOf(row), 0);
  const notes = rows.map((row) => noteOf?.(row) ?? figure(total(row)));
  const shortened = (name: string) => (name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME)}…` : name);
  return (
    <figure className="chart" aria-label={title}>
      <BarChart
        responsive
        layout="vertical"
        width="100%"
        height={rows.length * BAR_PITCH}
        data={rows}
        margin={{}}
      >
        <XAxis type="number" hide domain={[0, 'dataMax']} />
        <YAxis
          type="category"
          dataKey={labelOf}
          {...AXIS}
          width="auto"
          interval={0}
          tickFormatter={shortened}
        />
        <YAxis
          type="category"
          yAxisId="notes"
          orientation="right"
          {...AXIS}
          width="auto"
          interval={0}
          domain={rows.map((_, index) => index)}
          tickFormatter={(index: number) => notes[index] ?? ''}
        />
        {tooltip}
        {series.map((each) => (
          <Bar key={each.colour} {...barOf(each)} barSize={14} />
        ))}
      </BarChart>
      {rows.length < everyone.length && (
        <Button type="link" onClick={() => setShowsAll(true)}>
          {t({ zh: `显示全部 ${figure(everyone.length)} 人`, en: `Show all ${figure(everyone.length)}` })}
        </Button>
      )}
      {series.length > 1 && <Legend series={series} />}
    </figure>
  );
}
