import { Fragment, type ReactNode } from 'react';
import type { Text } from '../../domain/text.js';
import { t } from '../words/language.js';

/** Labelled values. One that is absent is left out. */
export function Facts({ facts, isCompact }: { facts: [Text, ReactNode][]; isCompact?: boolean }) {
  const known = facts.filter(([, value]) => Boolean(value) || value === 0);
  if (known.length === 0) return null;
  return (
    <dl className={isCompact ? 'facts compact' : 'facts'}>
      {known.map(([label, value]) => (
        <Fragment key={label.en}>
          <dt>{t(label)}</dt>
          <dd>{value}</dd>
        </Fragment>
      ))}
    </dl>
  );
}

export const Noted = ({ note, children }: { note: ReactNode; children: ReactNode }) => (
  <div className="grow">
    <div>{children}</div>
    <div className="muted small">{note}</div>
  </div>
);
