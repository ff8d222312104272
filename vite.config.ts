import { defineConfig } from 'vite';

export default defineConfig({
  root: 'src/console',
  logLevel: 'warn',
  build: {
    outDir: '../../dist/console',
    emptyOutDir: true,
    reportCompressedSize: false,
    // The budget that matters is of a salesperson's first page, and a test holds it.
    chunkSizeWarningLimit: 1000,
    // The libraries' "use client" is meant for servers that render React.
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
});
