import { Button } from 'antd';
import { lazy, Suspense } from 'react';
import { createBrowserRouter, Link, Navigate, useLocation, type RouteObject } from 'react-router';
import { Loading, Nothing } from '../ui/Loaded.js';
import { Page, Panel } from '../ui/Page.js';
import { t } from '../words/language.js';
import { MorePage } from './navigation.js';
import { mainPaths, mayOpen, PAGES, type PageEntry } from './pages.js';
import { useSession } from './session.js';
import { Shell } from './Shell.js';
import { SignInPage } from './SignInPage.js';

const DeadEnd = ({ title }: { title: string }) => (
  <Page title={title}>
    <Panel>
      <Nothing>
        <Link to="/">{t({ zh: '回到首页', en: 'Go to the first page' })}</Link>
      </Nothing>
    </Panel>
  </Page>
);

/** Most often a page's chunk is gone, because the server was upgraded while the console was open. */
const crash = (
  <Page title={t({ zh: '页面没能打开', en: 'The page did not open' })}>
    <Panel>
      <Nothing>
        <Button onClick={() => location.reload()}>{t({ zh: '刷新重试', en: 'Reload' })}</Button>
      </Nothing>
    </Panel>
  </Page>
);

function routeOf({ path, audience, load }: PageEntry): RouteObject {
  const Content = lazy(load);
  function Guarded() {
    const { pathname } = useLocation();
    if (!mayOpen(useSession().me, audience))
      return <DeadEnd title={t({ zh: '你没有权限查看此页面', en: 'This page is not open to you' })} />;
    return (
      <Suspense fallback={<Loading />}>
        <Content key={pathname} />
      </Suspense>
    );
  }
  return { path, Component: Guarded, errorElement: crash };
}

const Home = () => <Navigate replace to={mainPaths(useSession().me)[0]} />;

export const router = createBrowserRouter([
  { path: '/sign-in', Component: SignInPage },
  {
    Component: Shell,
    errorElement: crash,
    children: [
      { index: true, Component: Home },
      ...PAGES.map(routeOf),
      { path: '/more', Component: MorePage },
      { path: '*', element: <DeadEnd title={t({ zh: '没有这个页面', en: 'There is no such page' })} /> },
    ],
  },
]);
