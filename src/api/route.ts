/** A route is data. One list of them feeds Express, the OpenAPI document and the tests of roles. */
import type { Readable } from 'node:stream';
import type { z } from 'zod';
import type { Caller, Role } from '../domain/actor.js';
import type { Language } from '../domain/text.js';
import type { CallbackKeys, CallbackSource } from '../operations/events.js';
import type { Services } from '../operations/services.js';
import type { IdempotencyKey } from '../store/idempotency.js';

/** What routes know of the installation's configuration. */
export interface RouteConfig {
  corpId: string;
  /** Where people open the Temporal Web UI. */
  temporalUiUrl?: string;
  temporalNamespace: string;
  /** The company is made up, and `/demo` has controls for it. */
  demo?: boolean;
  callbacks: Partial<Record<CallbackSource, CallbackKeys>>;
}

/** A body that is a file, whatever its content type. The handler gets its bytes. */
export interface Upload {
  maxBytes: number;
  /** For the OpenAPI document. */
  mediaTypes: string[];
}

/** A reply that is a file of one of these media types. The handler returns a `Download`. */
export interface FileReply {
  mediaTypes: string[];
}

export interface Download {
  name: string;
  mediaType: string;
  content: Buffer | string | Readable;
}

export interface RouteRequest<Params = unknown, Query = unknown, Body = unknown> {
  params: Params;
  query: Query;
  body: Body;
  services: Services;
  config: RouteConfig;
  caller: Caller;
  language: Language;
  idempotencyKey: IdempotencyKey | null;
}

type BodySpec = z.ZodType | Upload | undefined;
type ReplySpec = z.ZodType | FileReply | undefined;
type Parsed<Spec> = Spec extends z.ZodType ? z.output<Spec> : Spec extends Upload ? Buffer : undefined;
type Returned<Spec> = Spec extends z.ZodType ? z.output<Spec> : Spec extends FileReply ? Download : unknown;

interface Declaration<Params, Query, Body, Reply> {
  method: 'get' | 'post' | 'patch' | 'put' | 'delete';
  /** As OpenAPI writes it: `/v1/batches/{id}`. */
  path: string;
  summary: string;
  /** The least role that may call it. */
  role: Role;
  /** A POST that changes nothing, so that a read-only key may call it. */
  safe?: boolean;
  /** The handler passes `idempotencyKey` on, so the document offers the header. */
  idempotent?: boolean;
  /** By default 200, and 204 without a `reply`. */
  status?: 200 | 201 | 202;
  params?: Params;
  /** A parameter that it does not name is refused. */
  query?: Query;
  /** Use `z.strictObject`. A request without a body is parsed as `{}`. */
  body?: Body;
  /** Fields that it does not name are dropped. `.meta({ id: 'Name' })` makes a schema a named component. */
  reply?: Reply;
}

export interface Route extends Declaration<z.ZodObject, z.ZodObject, BodySpec, ReplySpec> {
  handle(request: RouteRequest): Promise<unknown>;
}

/** Ties the types of a handler to the schemas beside it. */
export function route<
  Params extends z.ZodObject | undefined = undefined,
  Query extends z.ZodObject | undefined = undefined,
  Body extends BodySpec = undefined,
  Reply extends ReplySpec = undefined,
>(
  declaration: Declaration<Params, Query, Body, Reply> & {
    handle(
      request: RouteRequest<Parsed<Params>, Parsed<Query>, Parsed<Body>>,
    ): Promise<NoInfer<Returned<Reply>>>;
  },
): Route {
  return declaration;
}

/** Whether a read-only key may call it. */
export const isSafe = ({ method, safe }: Route): boolean => safe ?? method === 'get';

export const successStatus = ({ status, reply }: Route): number => status ?? (reply ? 200 : 204);
