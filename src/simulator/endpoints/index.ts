import { z } from 'zod';
import { appEndpoints } from './app.js';
import { customerEndpoints } from './customers.js';
import { directoryEndpoints } from './directory.js';
import { groupEndpoints } from './groups.js';
import { transferEndpoints } from './transfers.js';

/** By path below /cgi-bin/. */
export const endpoints = {
  ...appEndpoints,
  ...directoryEndpoints,
  ...customerEndpoints,
  ...transferEndpoints,
  ...groupEndpoints,
};

export type EndpointName = keyof typeof endpoints;
export const endpointName = z.enum(Object.keys(endpoints) as EndpointName[]);
export const endpointOrAll = z.union([endpointName, z.literal('*')]);

export const isTransferCall = (name: EndpointName): boolean => /transfer(_customer)?$/.test(name);
