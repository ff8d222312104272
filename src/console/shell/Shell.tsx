import { lazy, Suspense } from 'react';
import { Outlet, ScrollRestoration } from 'react-router';
import { Loaded } from '../ui/Loaded.js';
import { usePhone } from '../ui/usePhone.js';
import { t } from '../words/language.js';
import { Sidebar, TabBar } from './navigation.js';
import { SessionContext, useSessionQuery } from './session.js';

const ResignButton = lazy(() => import('./ResignButton.js'));

export function Shell() {
  const query = useSessionQuery();
  const isPhone = usePhone();
  if (!query.data) {
    return (
      <div className="content">
        <main>
          <Loaded query={query}>{() => null}</Loaded>
        </main>
      </div>
    );
  }
  const { me } = query.data;
  return (
    <SessionContext value={query.data}>
      <div className="shell">
        <a className="skip" href="#main">
          {t({ zh: '跳到正文', en: 'Skip to the content' })}
        </a>
        {!isPhone && <Sidebar />}
        <div className="content">
          {me.demo && (
            <aside className="banner">
              {t({
                zh: '演示环境：公司、员工和客户均为虚构。',
                en: 'A demo: the company, its staff and its customers are made up.',
              })}
              <Suspense>{me.role !== 'member' && <ResignButton />}</Suspense>
            </aside>
          )}
          <main id="main" tabIndex={-1}>
            <Outlet />
          </main>
        </div>
        {isPhone && <TabBar />}
      </div>
      <ScrollRestoration getKey={({ pathname }) => pathname} />
    </SessionContext>
  );
}
