import express, { type ErrorRequestHandler, type Response, type Router } from 'express';
import { z } from 'zod';
import { SimulatorError } from '../errors.js';

/** Each checks its own arguments. */
type Commands = Record<string, (...args: never[]) => unknown>;

const clientError = z.object({ status: z.int().min(400).max(499), message: z.string() });

const refuse = (response: Response, status: number, detail: string) =>
  response.status(status).type('application/problem+json').json({ status, detail });

const refuseBadInput: ErrorRequestHandler = (error, _request, response, next) => {
  const { data } = clientError.safeParse(error);
  if (error instanceof SimulatorError) refuse(response, 400, error.message);
  else if (data) refuse(response, data.status, data.message);
  else next(error);
};

/** `POST /simulator/NAME` calls the method of that name with the JSON array in the body as its arguments. */
export function control(commands: Commands): Router {
  const byName = new Map(Object.entries(commands));
  return express
    .Router()
    .use(express.json({ limit: '1mb' }))
    .get('/', (_request, response) => void response.json([...byName.keys()]))
    .post('/:name', async (request, response) => {
      const command = byName.get(request.params.name);
      if (!command) return refuse(response, 404, 'No such command: GET /simulator/ lists them');
      // Asking for JSON keeps a web page that is open in the same browser from posting here.
      const args: unknown = request.body;
      if (!Array.isArray(args))
        return refuse(response, 400, 'Send the arguments as an array, in application/json');
      return response.json((await Reflect.apply(command, undefined, args)) ?? null);
    })
    .use(refuseBadInput);
}
