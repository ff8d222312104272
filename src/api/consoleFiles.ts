/** Serves the built console. */
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import compression from 'compression';
import express, { Router } from 'express';

/** The same folder from src/api and from dist/api. */
const root = fileURLToPath(new URL('../../dist/console', import.meta.url));

/** The console routes in the browser, so every path that is not the server's own gets its one page. */
export const consoleFiles = (): Router =>
  Router()
    .use(compression())
    // Their names carry a hash of their content.
    .use('/assets', express.static(join(root, 'assets'), { immutable: true, maxAge: '1y', redirect: false }))
    .get(/^\/(?!(assets|auth|demo)\/)/, (_request, response) => {
      response.sendFile('index.html', { root, headers: { 'Cache-Control': 'no-cache' } });
    });
