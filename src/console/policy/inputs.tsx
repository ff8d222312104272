/** Controls for values that the policy writes in a notation of its own. A form's field gives them their props. */
import { Checkbox, InputNumber, Select, Space } from 'antd';
import { DateTime, Duration } from 'luxon';
import type { Policy } from '../api/types.js';
import { optionsOf, t } from '../words/language.js';

interface Control<Value> {
  id?: string;
  value?: Value;
  onChange?: (value: Value) => void;
}

const UNITS = optionsOf({
  ms: { zh: '毫秒', en: 'ms' },
  s: { zh: '秒', en: 'seconds' },
  m: { zh: '分钟', en: 'minutes' },
  h: { zh: '小时', en: 'hours' },
  d: { zh: '天', en: 'days' },
});

export function DurationInput({ id, value = '', onChange }: Control<string>) {
  const [, amount = '', unit = 'm'] = /^([\d.]*)(\D+)$/.exec(value) ?? [];
  return (
    <Space.Compact block>
      <InputNumber
        id={id}
        min={0}
        value={amount ? Number(amount) : null}
        onChange={(next) => onChange?.(`${next ?? ''}${unit}`)}
      />
      <Select
        className="unit"
        aria-label={t({ zh: '单位', en: 'Unit' })}
        options={UNITS}
        value={unit}
        onChange={(next) => onChange?.(amount + next)}
      />
    </Space.Compact>
  );
}

const USUAL_WINDOW = '08:00-22:00';
const HALF_HOURS = Array.from({ length: 49 }, (_, halves) => ({
  value: Duration.fromObject({ minutes: halves * 30 }).toFormat('hh:mm'),
}));

export function WindowInput({ id, value = USUAL_WINDOW, onChange }: Control<string>) {
  const isAlways = value === 'always';
  const [opens = '', closes = ''] = value.split('-');
  return (
    <div className="row">
      <Checkbox id={id} checked={isAlways} onChange={() => onChange?.(isAlways ? USUAL_WINDOW : 'always')}>
        {t({ zh: '全天', en: 'All day' })}
      </Checkbox>
      {!isAlways && (
        <Space.Compact>
          <Select
            className="unit"
            aria-label={t({ zh: '开始', en: 'From' })}
            options={HALF_HOURS.slice(0, -1)}
            value={opens}
            onChange={(time) => onChange?.(`${time}-${closes}`)}
          />
          <Select
            className="unit"
            aria-label={t({ zh: '结束', en: 'Until' })}
            options={HALF_HOURS.slice(1)}
            value={closes}
            onChange={(time) => onChange?.(`${opens}-${time}`)}
          />
        </Space.Compact>
      )}
    </div>
  );
}

type Chain = Policy['fallback'];

const STEPS = {
  round_robin: { zh: '超额轮流分配', en: 'Rotation past the caps' },
  supervisor: { zh: '交给上级', en: 'The supervisor' },
  pool: { zh: '进入公海', en: 'The pool' },
};

const CHAINS: Chain[] = [
  ['round_robin', 'supervisor', 'pool'],
  ['supervisor', 'round_robin', 'pool'],
  ['round_robin', 'pool'],
  ['supervisor', 'pool'],
  ['pool'],
];

export const FallbackSelect = ({ id, value, onChange }: Control<Chain>) => (
  <Select
    id={id}
    value={value?.join()}
    options={CHAINS.map((chain) => ({
      value: chain.join(),
      label: chain.map((step) => t(STEPS[step])).join(' → '),
    }))}
    onChange={(chain) => onChange?.(chain.split(',') as Chain)}
  />
);

const zoneName = (zone: unknown) => DateTime.now().setZone(String(zone)).toFormat('ZZZZZ (ZZ)');

export const TimeZoneSelect = (control: Control<string>) => (
  <Select
    {...control}
    showSearch
    popupMatchSelectWidth={340}
    options={Intl.supportedValuesOf('timeZone').map((value) => ({ value }))}
    labelRender={({ value }) => zoneName(value)}
    optionRender={({ value }) => (
      <>
        {zoneName(value)} <span className="muted small">{value}</span>
      </>
    )}
  />
);
