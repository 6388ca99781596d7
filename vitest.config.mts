import { defineConfig } from "vitest/config";

export default defineConfig({
  plugins: [
    {
      name: "embedded-as-text",
      transform: (text, id) =>
        /\.(py|embedded\.[cm]js)$/.test(id) ? `export default ${JSON.stringify(text)}` : undefined,
    },
  ],
  test: {
    include: ["test/**/*.test.ts"],
    maxWorkers: "100%",
    globalSetup: "test/support/build.ts",
    // Tests start real git and real runners, which take long on a busy machine.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
