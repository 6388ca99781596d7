import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    // Tests start real git and real runners, which take long on a busy machine.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
