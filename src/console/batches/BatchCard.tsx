import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { holdingKindOf } from '../../domain/transfer.js';
import type { Batch } from '../api/types.js';
import { Noted } from '../ui/Facts.js';
import { dotted } from '../words/language.js';
import { batchKindName, batchTitle, counted } from '../words/names.js';
import { timeText } from '../words/time.js';
import { BatchProgress, StageTag, Waits } from './progress.js';

export const batchSummary = (batch: Batch): string =>
  dotted(batchKindName(batch), counted(batch.total, holdingKindOf(batch)), timeText(batch.createdAt));

export const BatchName = ({ batch }: { batch: Batch }) => (
  <Noted note={batchSummary(batch)}>
    <Link className="strong" to={`/batches/${batch.id}`}>
      {batchTitle(batch)}
    </Link>
  </Noted>
);

export const BatchHead = ({ batch }: { batch: Batch }) => (
  <div className="item">
    <BatchName batch={batch} />
    <StageTag batch={batch} />
  </div>
);

/** `children` are its buttons. */
export const BatchCard = ({ batch, children }: { batch: Batch; children: ReactNode }) => (
  <article className="stack close" aria-label={batchTitle(batch)}>
    <BatchHead batch={batch} />
    {batch.counts.pending < batch.total && <BatchProgress batch={batch} />}
    {batch.note && <p className="prose">{batch.note}</p>}
    <Waits batch={batch} />
    <div className="row">{children}</div>
  </article>
);
