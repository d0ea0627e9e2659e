// The compressed fixtures of the Rust tests are what their script writes, and are valid glTF.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { assertValid } from '../helpers/glb.js';
import { scratch } from '../helpers/product.js';

const FIXTURES = 'tests/fixtures/compressed';

test('the fixtures are up to date and valid', async () => {
  execFileSync(process.execPath, ['tests/fixtures/make/main.js', scratch]);
  const names = readdirSync(FIXTURES).sort();
  assert.deepEqual(names, readdirSync(scratch).sort());
  for (const name of names) {
    const committed = readFileSync(join(FIXTURES, name));
    assert.ok(committed.equals(readFileSync(join(scratch, name))), `${name} is stale`);
    await assertValid(committed, name);
  }
});
