import { Button } from 'antd';
import { useState, type ReactNode } from 'react';
import type { Page } from '../api/types.js';
import { t } from '../words/language.js';
import { Loaded, Nothing, type Read } from './Loaded.js';

/** Keeps the cursors that led to the page in sight, and starts over when a filter changes. */
export function usePager(filters: unknown[] = [], limit = 20) {
  const key = JSON.stringify(filters);
  const [trail, setTrail] = useState({ key, cursors: new Array<string>() });
  if (trail.key !== key) setTrail({ key, cursors: [] });
  const { cursors } = trail;
  return {
    query: { limit, cursor: cursors.at(-1) },
    place: key + cursors.join(),
    number: cursors.length + 1,
    forward: (cursor: string) => setTrail({ key, cursors: [...new Set([...cursors, cursor])] }),
    back: () => setTrail({ key, cursors: cursors.slice(0, -1) }),
  };
}

/** The rows ticked on the page in sight. Another page or filter clears them, so none is acted on or left out unseen. */
export function useTicks({ place }: { place: string }) {
  const [ticks, setTicks] = useState({ place, ids: new Array<number>() });
  if (ticks.place !== place) setTicks({ place, ids: [] });
  return [ticks.ids, (ids: number[]) => setTicks({ place, ids })] as const;
}

export interface PagedProps<Item> {
  query: Read<Page<Item>>;
  pager: ReturnType<typeof usePager>;
  empty: string;
}

export function Paged<Item>({
  query,
  pager,
  empty,
  children,
}: PagedProps<Item> & { children: (items: Item[]) => ReactNode }) {
  const { number } = pager;
  return (
    <Loaded query={query}>
      {({ items, nextCursor }) => (
        <>
          {items.length > 0 ? children(items) : <Nothing>{empty}</Nothing>}
          {(number > 1 || nextCursor) && (
            <div className="row">
              <span className="muted grow">{t({ zh: `第 ${number} 页`, en: `Page ${number}` })}</span>
              <Button disabled={number === 1} onClick={pager.back}>
                {t({ zh: '上一页', en: 'Previous' })}
              </Button>
              <Button disabled={!nextCursor} onClick={() => nextCursor && pager.forward(nextCursor)}>
                {t({ zh: '下一页', en: 'Next' })}
              </Button>
            </div>
          )}
        </>
      )}
    </Loaded>
  );
}

export function PagedList<Item extends { id: number }>({
  children,
  ...paged
}: PagedProps<Item> & { children: (item: Item) => ReactNode }) {
  return (
    <Paged {...paged}>
      {(items) => (
        <ul className="items">
          {items.map((item) => (
            <li key={item.id}>{children(item)}</li>
          ))}
        </ul>
      )}
    </Paged>
  );
}
