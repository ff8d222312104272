import { AppstoreOutlined } from '@ant-design/icons';
import { App, Button } from 'antd';
import { NavLink } from 'react-router';
import { groupBy } from '../../domain/sets.js';
import { errorText, send } from '../api/client.js';
import logo from '../logo.svg';
import { Noted } from '../ui/Facts.js';
import { Initial } from '../ui/Initial.js';
import { Page, Panel } from '../ui/Page.js';
import { switchLanguage, t } from '../words/language.js';
import { ROLE_NAMES, WORDS } from '../words/names.js';
import { TITLES } from '../words/titles.js';
import { mainPaths, menuOf, SECTIONS } from './pages.js';
import { useSession } from './session.js';

const NAVIGATION = t({ zh: '主导航', en: 'Main' });

export const LanguageButton = () => (
  <Button
    size="small"
    type="text"
    className="muted"
    lang={t({ zh: 'en', en: 'zh-CN' })}
    onClick={switchLanguage}
  >
    {t({ zh: 'English', en: '中文' })}
  </Button>
);

function Account() {
  const { me } = useSession();
  const signOut = useSignOut();
  return (
    <div className="account">
      <Initial name={me.name} />
      <Noted note={t(ROLE_NAMES[me.role])}>{me.name}</Noted>
      <div className="row apart">
        <LanguageButton />
        <Button size="small" type="text" onClick={signOut}>
          {t({ zh: '退出登录', en: 'Sign out' })}
        </Button>
      </div>
    </div>
  );
}

/** Not an action like the others: nothing may be read again after it. */
function useSignOut() {
  const { message } = App.useApp();
  return () =>
    void send(new Request('/auth/sign-out', { method: 'POST' })).then(
      () => location.assign('/sign-in'),
      (error: unknown) => void message.error(errorText(error)),
    );
}

function Menu({ except = [] }: { except?: string[] }) {
  const { me, status } = useSession();
  const entries = menuOf(me).filter(({ path }) => !except.includes(path));
  return [...groupBy(entries, ({ section }) => section)].map(([section, pages]) => (
    <div key={section} className="menu">
      <h2>{t(SECTIONS[section])}</h2>
      {pages.map(({ path, title, Icon }) => (
        <NavLink key={path} to={path}>
          <Icon aria-hidden />
          <span className="grow">{t(title)}</span>
          {path === '/reviews' && status.openReviews > 0 && (
            <span className="count">{status.openReviews}</span>
          )}
        </NavLink>
      ))}
    </div>
  ));
}

export const Sidebar = () => (
  <aside className="sidebar">
    <div className="brand">
      <img src={logo} alt="" width={28} height={28} />
      {t(WORDS.product)}
    </div>
    <nav aria-label={NAVIGATION}>
      <Menu />
    </nav>
    <Account />
  </aside>
);

export function TabBar() {
  const { me } = useSession();
  const menu = menuOf(me);
  const tabs = mainPaths(me).flatMap((main) => menu.filter(({ path }) => path === main));
  return (
    <nav className="tabbar" aria-label={NAVIGATION}>
      {[...tabs, { path: '/more', title: TITLES.more, Icon: AppstoreOutlined }].map(
        ({ path, title, Icon }) => (
          <NavLink key={path} to={path}>
            <Icon aria-hidden />
            {t(title)}
          </NavLink>
        ),
      )}
    </nav>
  );
}

/** What a phone's tab bar has no room for. */
export const MorePage = () => (
  <Page title={t(TITLES.more)} isNarrow>
    <Panel>
      <Account />
    </Panel>
    <nav className="panel" aria-label={t(TITLES.more)}>
      <Menu except={mainPaths(useSession().me)} />
    </nav>
  </Page>
);
