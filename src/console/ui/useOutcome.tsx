import { App } from 'antd';
import { groupBy } from '../../domain/sets.js';
import { t } from '../words/language.js';

/** Tells how an action on many things went, with the reason for each kind of refusal. */
export function useOutcome() {
  const { message, modal } = App.useApp();
  return ({ done, refused }: { done: unknown[]; refused: { detail: string }[] }) => {
    const summary = t({ zh: `已处理 ${done.length} 项`, en: `${done.length} done` });
    if (refused.length === 0) {
      message.success(summary);
      return;
    }
    modal.warning({
      title: summary + t({ zh: `，${refused.length} 项未能处理`, en: `, ${refused.length} refused` }),
      content: (
        <ul className="items">
          {[...groupBy(refused, ({ detail }) => detail)].map(([detail, { length }]) => (
            <li key={detail}>
              {detail} <span className="muted nowrap">× {length}</span>
            </li>
          ))}
        </ul>
      ),
    });
  };
}
