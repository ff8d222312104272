import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { decrypt, getSignature } from '@wecom/crypto';
import { XMLParser } from 'fast-xml-parser';
import { startSimulator, type SimulatorOptions } from '../../src/simulator/index.js';

export const MINUTE = 60_000;
export const DAY = 24 * 60 * MINUTE;

const xml = new XMLParser({ parseTagValue: false });

/** Gives a suite `start`, and closes what each test started. */
export function useSimulator() {
  const closers = [];
  afterEach(() => Promise.all(closers.splice(0).map((close) => close())));

  return async function start(options: SimulatorOptions = {}) {
    let time = Date.parse('2026-03-02T10:00:00+08:00');
    const clock = { now: () => new Date(time), advance: (ms) => (time += ms) };
    const sim = await startSimulator({ clock, ...options });
    closers.push(sim.close);
    if (!options.company) for (const userid of ['Ann', 'Bob', 'Cai']) sim.addMember(userid);

    const { corpId, secret } = sim.credentials;
    const newToken = async () =>
      (await (await fetch(`${sim.url}/cgi-bin/gettoken?corpid=${corpId}&corpsecret=${secret}`)).json())
        .access_token;
    let token = await newToken();
    const raw = (path, query = {}, init = {}) =>
      fetch(`${sim.url}/cgi-bin/${path}?${new URLSearchParams({ access_token: token, ...query })}`, init);
    const get = async (path, query = {}) => (await raw(path, query)).json();
    const post = async (path, body, init = {}) =>
      (await raw(path, {}, { method: 'POST', body: JSON.stringify(body), ...init })).json();
    const contact = (path, body = {}, init = {}) => post(`externalcontact/${path}`, body, init);
    const route = (prefix) => ({
      send: (from, to, customers, more = {}, init = {}) =>
        contact(
          `${prefix}transfer_customer`,
          { handover_userid: from, takeover_userid: to, external_userid: customers, ...more },
          init,
        ),
      results: (from, to, cursor?) =>
        contact(`${prefix}transfer_result`, { handover_userid: from, takeover_userid: to, cursor }),
    });

    return {
      sim,
      clock,
      raw,
      get,
      post,
      contact,
      onJob: route(''),
      resigned: route('resigned/'),
      async advance(ms) {
        clock.advance(ms);
        token = await newToken();
      },
      async listen(answer?) {
        const receiver = await startReceiver(sim.credentials, answer);
        closers.push(receiver.close);
        sim.setCallbackBase(receiver.url);
        return receiver;
      },
    };
  };
}

/** Keeps the events whose signature and corp id are right. `answer` gives the status of the nth request. */
async function startReceiver(credentials, answer: (nth: number) => unknown = () => 200) {
  const events = [];
  const sockets = new Set();
  const server = createServer(async (request, response) => {
    const { pathname, searchParams: query } = new URL(request.url, 'http://localhost');
    const target = pathname.replace('/callbacks/', '');
    const ciphertext = xml.parse(await text(request)).xml.Encrypt;
    const signature = getSignature(
      credentials[`${target}Token`],
      query.get('timestamp'),
      query.get('nonce'),
      ciphertext,
    );
    const { message, id } = decrypt(credentials[`${target}AesKey`], ciphertext);
    if (signature !== query.get('msg_signature') || id !== credentials.corpId)
      return response.writeHead(403).end();
    sockets.add(request.socket);
    events.push({ target, ciphertext, ...xml.parse(message).xml });
    response.writeHead(Number(await answer(events.length))).end();
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    events,
    sockets,
    close: () => server.close().closeAllConnections(),
  };
}

export const itemCodes = (reply) => reply.customer.map((item) => item.errcode);
export const statuses = (reply) => reply.customer.map((row) => row.status);
