/** What each route must demand, written apart from the routes so that a change of either is noticed. */

/** The ids of one member's business. */
export interface Business {
  userid: string;
  department: number;
  customer: string;
  group: string;
  batch: number;
  transfer: number;
  review: number;
}

export interface Expectation {
  role: 'member' | 'manager' | 'admin';
  /** A POST that a read key may call. */
  safe?: boolean;
  /** A valid request about someone's business, for a route that takes one. */
  about?: (business: Business) => { id?: string | number; query?: string; body?: unknown };
}

const batch = (b: Business) => ({ id: b.batch });
const transfer = (b: Business) => ({ id: b.transfer });
const customer = (b: Business) => ({ id: b.customer });
const handover = (b: Business) => ({ body: { from: b.userid, all: true } });

const reviewAction = (action: string, terms = {}): Record<string, Expectation> => ({
  [`POST /v1/reviews/{id}/${action}`]: { role: 'manager', about: (b) => ({ id: b.review, body: terms }) },
  [`POST /v1/reviews/${action}`]: {
    role: 'manager',
    about: (b) => ({ body: { ...terms, ids: [b.review] } }),
  },
});

export const EXPECTED: Record<string, Expectation> = {
  'GET /v1/me': { role: 'member' },
  'GET /v1/status': { role: 'member' },
  'POST /v1/pause': { role: 'admin' },
  'POST /v1/resume': { role: 'admin' },
  'GET /v1/overview': { role: 'manager' },
  'POST /v1/events': { role: 'admin' },

  'GET /v1/policy': { role: 'manager' },
  'PATCH /v1/policy': { role: 'admin' },
  'GET /v1/policy/versions': { role: 'manager' },
  'GET /v1/policy/versions/{version}': { role: 'manager' },
  'POST /v1/policy/versions/{version}/restore': { role: 'admin' },

  'GET /v1/members': { role: 'member', about: (b) => ({ query: `department=${b.department}` }) },
  'GET /v1/members/{userid}': { role: 'member', about: (b) => ({ id: b.userid }) },
  'PATCH /v1/members/{userid}': { role: 'member', about: (b) => ({ id: b.userid, body: { leave: [] } }) },
  'GET /v1/colleagues': { role: 'member' },
  'GET /v1/departments': { role: 'member' },
  'PATCH /v1/departments/{id}/members': {
    role: 'manager',
    about: (b) => ({ id: b.department, body: { accepting: false } }),
  },

  'GET /v1/customers': { role: 'member', about: (b) => ({ query: `owner=${b.userid}` }) },
  'GET /v1/customers/{id}': { role: 'member', about: customer },
  'PATCH /v1/customers/{id}': { role: 'manager', about: (b) => ({ id: b.customer, body: { tier: 'vip' } }) },
  'POST /v1/customers/{id}/erase': { role: 'admin' },
  'GET /v1/customers/{id}/follow-ups': { role: 'member', about: customer },
  'POST /v1/customers/{id}/follow-ups': {
    role: 'member',
    about: (b) => ({ id: b.customer, body: { text: '回访' } }),
  },
  'GET /v1/customers/{id}/timeline': { role: 'member', about: customer },
  'GET /v1/customers/{id}/arrival': {
    role: 'member',
    about: (b) => ({ id: b.customer, query: `member=${b.userid}` }),
  },
  'GET /v1/tags': { role: 'member' },
  'GET /v1/groups': { role: 'member', about: (b) => ({ query: `owner=${b.userid}` }) },
  'GET /v1/groups/{id}': { role: 'member', about: (b) => ({ id: b.group }) },

  'POST /v1/imports/members': { role: 'manager', about: (b) => ({ body: `userid,weight\n${b.userid},3\n` }) },
  'POST /v1/imports/customers': { role: 'admin' },
  'GET /v1/imports/members/template': { role: 'manager' },
  'GET /v1/imports/customers/template': { role: 'manager' },
  'GET /v1/exports/members': { role: 'manager' },
  'GET /v1/exports/customers': { role: 'admin' },

  'POST /v1/previews': { role: 'member', safe: true, about: (b) => ({ body: { from: b.userid } }) },
  'POST /v1/in-service-transfers': { role: 'member', about: handover },
  'POST /v1/group-transfers': { role: 'member', about: handover },

  'GET /v1/batches': { role: 'member', about: (b) => ({ query: `from=${b.userid}` }) },
  'GET /v1/batches/{id}': { role: 'member', about: batch },
  'GET /v1/batches/{id}/export': { role: 'manager', about: batch },
  'POST /v1/batches/{id}/preview': { role: 'manager', safe: true, about: batch },
  'POST /v1/batches/{id}/approve': { role: 'manager', about: batch },
  'POST /v1/batches/{id}/consent': { role: 'member', about: batch },
  'POST /v1/batches/{id}/decline': { role: 'member', about: batch },
  'POST /v1/batches/{id}/send-now': { role: 'member', about: batch },
  'POST /v1/batches/{id}/rollback': { role: 'member', about: batch },
  'POST /v1/batches/{id}/transfer-back': { role: 'manager', about: batch },
  'POST /v1/batches/{id}/retry': { role: 'manager', about: batch },

  'GET /v1/transfers': { role: 'member', about: (b) => ({ query: `batch=${b.batch}` }) },
  'GET /v1/transfers/{id}': { role: 'member', about: transfer },
  'POST /v1/transfers/{id}/retry': { role: 'manager', about: transfer },
  'POST /v1/transfers/{id}/assign': {
    role: 'manager',
    about: (b) => ({ id: b.transfer, body: { to: 'member' } }),
  },
  'POST /v1/transfers/{id}/pool': { role: 'manager', about: transfer },
  'POST /v1/transfers/{id}/dismiss': {
    role: 'manager',
    about: (b) => ({ id: b.transfer, body: { note: '放弃' } }),
  },
  'GET /v1/explainable-transfers': { role: 'member', about: (b) => ({ query: `batch=${b.batch}` }) },
  'GET /v1/transfers/{id}/explanation': {
    role: 'member',
    about: (b) => ({ id: b.transfer, query: `member=${b.userid}` }),
  },
  'GET /v1/pool': { role: 'member' },
  'POST /v1/pool/{transferId}/claim': { role: 'member', about: transfer },

  'GET /v1/reviews': { role: 'manager', about: (b) => ({ query: `member=${b.userid}` }) },
  'GET /v1/reviews/{id}': { role: 'manager', about: (b) => ({ id: b.review }) },
  ...reviewAction('accept'),
  ...reviewAction('retry'),
  ...reviewAction('assign', { to: 'member' }),
  ...reviewAction('pool'),
  ...reviewAction('dismiss', { note: '放弃' }),
  'POST /v1/reconciliations': { role: 'admin' },
  'GET /v1/reconciliations': { role: 'admin' },
  'GET /v1/reconciliations/{id}': { role: 'admin' },

  'GET /v1/feed': { role: 'admin' },
  'GET /v1/webhooks': { role: 'admin' },
  'POST /v1/webhooks': { role: 'admin' },
  'GET /v1/webhooks/{id}': { role: 'admin' },
  'PATCH /v1/webhooks/{id}': { role: 'admin' },
  'DELETE /v1/webhooks/{id}': { role: 'admin' },
  'POST /v1/webhooks/{id}/replay': { role: 'admin' },
  'GET /v1/keys': { role: 'admin' },
  'POST /v1/keys': { role: 'admin' },
  'DELETE /v1/keys/{id}': { role: 'admin' },
  'GET /v1/audit': { role: 'admin' },
};
