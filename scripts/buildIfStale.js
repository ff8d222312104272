// Tests that run the command or open the console use dist/.
import { execSync } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

const builtAt = Math.min(changedAt('dist/workflows.bundle.js'), changedAt('dist/console/index.html'));
// The console's API types are generated, also by the type check.
const sources = readdirSync('src', { recursive: true }).flatMap((file) =>
  file.endsWith('.d.ts') ? [] : `src/${file}`,
);
if (sources.some((file) => statSync(file).isFile() && changedAt(file) > builtAt)) {
  execSync('npm run build', { stdio: 'inherit' });
}
