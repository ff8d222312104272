/** Every page: its path, who may open it, and its place in the menu. Each is a chunk of its own. */
import {
  ApiOutlined,
  AuditOutlined,
  BranchesOutlined,
  CalendarOutlined,
  ContactsOutlined,
  DashboardOutlined,
  FileSearchOutlined,
  InboxOutlined,
  KeyOutlined,
  ProfileOutlined,
  QuestionCircleOutlined,
  SendOutlined,
  ShoppingOutlined,
  SwapOutlined,
  SyncOutlined,
  TeamOutlined,
} from '@ant-design/icons';
import type { ComponentType } from 'react';
import type { Text } from '../../domain/text.js';
import type { Me } from '../api/types.js';
import { TITLES } from '../words/titles.js';

/** `person` is anyone who is a member of the corp, which an admin by a one-time link may not be. */
type Audience = 'anyone' | 'person' | 'manager' | 'admin';

export const SECTIONS = {
  work: { zh: '工作台', en: 'Work' },
  mine: { zh: '我的', en: 'Mine' },
  settings: { zh: '设置', en: 'Settings' },
} satisfies Record<string, Text>;

export interface PageEntry {
  path: string;
  audience: Audience;
  load: () => Promise<{ default: ComponentType }>;
  menu?: { section: keyof typeof SECTIONS; title: Text; Icon: typeof KeyOutlined };
}

const work = (title: Text, Icon: typeof KeyOutlined) => ({ section: 'work', title, Icon }) as const;
const mine = (title: Text, Icon: typeof KeyOutlined) => ({ section: 'mine', title, Icon }) as const;
const settings = (title: Text, Icon: typeof KeyOutlined) => ({ section: 'settings', title, Icon }) as const;

export const PAGES: PageEntry[] = [
  {
    path: '/overview',
    audience: 'manager',
    menu: work(TITLES.overview, DashboardOutlined),
    load: () => import('../overview/OverviewPage.js'),
  },
  {
    path: '/batches',
    audience: 'manager',
    menu: work(TITLES.batches, ProfileOutlined),
    load: () => import('../batches/BatchesPage.js'),
  },
  { path: '/batches/:id', audience: 'anyone', load: () => import('../batches/BatchPage.js') },
  {
    path: '/reviews',
    audience: 'manager',
    menu: work(TITLES.reviews, AuditOutlined),
    load: () => import('../reviews/ReviewsPage.js'),
  },
  {
    path: '/pool',
    audience: 'anyone',
    menu: work(TITLES.pool, ShoppingOutlined),
    load: () => import('../pool/PoolPage.js'),
  },
  {
    path: '/handover',
    audience: 'anyone',
    menu: work(TITLES.handover, SwapOutlined),
    load: () => import('../handover/HandoverPage.js'),
  },
  {
    path: '/customers',
    audience: 'anyone',
    menu: work(TITLES.customers, ContactsOutlined),
    load: () => import('../customers/CustomersPage.js'),
  },
  { path: '/customers/:id', audience: 'anyone', load: () => import('../customers/CustomerPage.js') },
  {
    path: '/me/incoming',
    audience: 'person',
    menu: mine(TITLES.incoming, InboxOutlined),
    load: () => import('../me/IncomingPage.js'),
  },
  { path: '/me/incoming/:id', audience: 'person', load: () => import('../me/BriefPage.js') },
  {
    path: '/me/requests',
    audience: 'person',
    menu: mine(TITLES.requests, SendOutlined),
    load: () => import('../me/RequestsPage.js'),
  },
  {
    path: '/me/leave',
    audience: 'person',
    menu: mine(TITLES.leave, CalendarOutlined),
    load: () => import('../me/LeavePage.js'),
  },
  {
    path: '/me/why',
    audience: 'person',
    menu: mine(TITLES.why, QuestionCircleOutlined),
    load: () => import('../me/WhyPage.js'),
  },
  {
    path: '/policy',
    audience: 'manager',
    menu: settings(TITLES.policy, BranchesOutlined),
    load: () => import('../policy/PolicyPage.js'),
  },
  {
    path: '/members',
    audience: 'manager',
    menu: settings(TITLES.members, TeamOutlined),
    load: () => import('../members/MembersPage.js'),
  },
  {
    path: '/reconciliations',
    audience: 'admin',
    menu: settings(TITLES.reconciliations, SyncOutlined),
    load: () => import('../admin/ReconciliationsPage.js'),
  },
  {
    path: '/keys',
    audience: 'admin',
    menu: settings(TITLES.keys, KeyOutlined),
    load: () => import('../admin/KeysPage.js'),
  },
  {
    path: '/webhooks',
    audience: 'admin',
    menu: settings(TITLES.webhooks, ApiOutlined),
    load: () => import('../admin/WebhooksPage.js'),
  },
  {
    path: '/audit',
    audience: 'admin',
    menu: settings(TITLES.audit, FileSearchOutlined),
    load: () => import('../admin/AuditPage.js'),
  },
];

export const mayOpen = ({ role, userid }: Me, audience: Audience): boolean =>
  ({ anyone: true, person: userid !== null, manager: role !== 'member', admin: role === 'admin' })[audience];

/** A phone's tab bar. The first is the home page. */
export const mainPaths = ({ role }: Me): [string, ...string[]] =>
  role === 'member'
    ? ['/me/incoming', '/pool', '/customers', '/me/requests']
    : ['/overview', '/batches', '/reviews', '/customers'];

export const menuOf = (me: Me) =>
  PAGES.flatMap(({ path, audience, menu }) => (menu && mayOpen(me, audience) ? { path, ...menu } : []));
