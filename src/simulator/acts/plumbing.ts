import { z } from 'zod';
import { faultSpec, type Faults } from '../faults.js';
import { applySettings, settingsPatch } from '../settings.js';
import type { World } from '../world/world.js';
import { command, noArguments, quiet, text } from './command.js';

export const callbackBase = z.url({ protocol: /^http$/ }).transform((url) => url.replace(/\/$/, ''));
const eventFields = z.record(z.string().regex(/^[A-Za-z]\w*$/), z.union([z.string(), z.number()]));

/** Settings, tokens, callbacks and faults. */
export function plumbingActs({ settings, access, callbacks }: World, faults: Faults) {
  return {
    configure: command(z.tuple([settingsPatch]), (patch) => applySettings(settings, patch)),
    settings: command(noArguments, () => structuredClone(settings)),

    expireToken: command(z.tuple([quiet]), () => access.expireTokens()),
    /** An unknown userid signs in as a non-member, and `CorpId/userid` as a linked corp's member. */
    loginCode: command(z.tuple([text]), (userid) => access.issueCode(userid)),

    setCallbackBase: command(z.tuple([callbackBase]), (base) => {
      callbacks.base = base;
    }),
    /** The four fields that every event has are filled in unless given. */
    sendEvent: command(z.tuple([z.enum(['app', 'contacts']), eventFields]), (target, fields) =>
      callbacks.send(target, fields),
    ),
    holdCallbacks: command(noArguments, () => callbacks.hold()),
    releaseCallbacks: command(z.tuple([z.strictObject({ reverse: z.boolean() }).optional()]), (how) =>
      callbacks.release(how?.reverse ?? false),
    ),
    /** Resolves once every callback that is not held has been acknowledged or given up. */
    callbacksIdle: command(noArguments, () => callbacks.idle()),

    addFault: command(z.tuple([faultSpec]), (fault) => faults.add(fault)),
    clearFaults: command(z.tuple([z.int().optional()]), (id) => faults.clear(id)),
  };
}
