import escapeHtml from 'escape-html';
import express, { type Router } from 'express';
import { z } from 'zod';
import { credentials } from '../credentials.js';
import type { Member } from '../world/directory.js';
import type { World } from '../world/world.js';

const IN_CLIENT = '/connect/oauth2/authorize';
const IN_BROWSER = '/wwlogin/sso/login';

const signInQuery = z.object({
  appid: z.literal(credentials.corpId),
  redirect_uri: z.url({ protocol: /^https?$/ }),
  state: z
    .string()
    .regex(/^[a-zA-Z0-9]{0,128}$/)
    .default(''),
  /** The simulator's own: who was chosen on the page. */
  userid: z.string().optional(),
});

const page = (content: string) => `<!doctype html>
<html lang="zh-CN"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>企业微信模拟器 · 登录</title>
<style>
  body { font: 16px/1.5 system-ui, sans-serif; max-width: 32rem; margin: 2rem auto; padding: 0 1rem; color: #1f2329 }
  a { display: flex; justify-content: space-between; padding: .75rem; border-top: 1px solid #dee0e3; color: inherit; text-decoration: none }
  a:hover, a:focus { background: #eef4ff }
  small, p { color: #5b616b }
</style>
<main><h1>企业微信模拟器</h1>${content}</main></html>`;

/** Stands in for both of WeCom's sign-in pages, and asks for no password. */
export function signIn({ directory, access, settings }: World): Router {
  function choice(member: Member, query: Record<string, string>): string {
    const href = `?${new URLSearchParams({ ...query, userid: member.userid }).toString()}`;
    const department = directory.departments.get(member.departments[0] ?? 0)?.name;
    const about = [department, member.position, member.userid].join(' · ');
    return `<a href="${escapeHtml(href)}">${escapeHtml(member.name)} <small>${escapeHtml(about)}</small></a>`;
  }

  return express.Router().get([IN_CLIENT, IN_BROWSER], (request, response) => {
    const refuse = (reason: string) => response.status(400).send(page(`<p role="alert">${reason}</p>`));
    const { data: query, error } = signInQuery.safeParse(request.query);
    if (!query) return refuse(`参数有误：${error.issues.map((issue) => issue.path.join('.')).join('、')}`);
    const { userid, ...carried } = query;
    const back = new URL(query.redirect_uri);
    if (back.host !== (settings.trustedDomain ?? back.host))
      return refuse('redirect_uri 不在应用的可信域名下。');

    const members = request.path === IN_BROWSER ? directory.visible() : directory.current();
    const allowed = members.filter((member) => member.status === 'active');
    if (userid === undefined) {
      const choices = allowed.map((member) => choice(member, carried)).join('');
      return response.send(page(`<p>这家公司和所有成员均为虚构。请选择要登录的身份。</p>${choices}`));
    }
    if (!allowed.some((member) => member === directory.find(userid))) return refuse('该成员无法登录。');
    back.searchParams.set('code', access.issueCode(userid));
    back.searchParams.set('state', query.state);
    return response.status(302).location(back.href).end();
  });
}
