import { defineConfig } from "vitest/config";

// The limits only end a test that hangs. Speed is measured by `npm run bench`.
export default defineConfig({
  test: {
    projects: [
      { test: { name: "main", include: ["test/**/*.test.js"], exclude: ["test/real/**"], testTimeout: 180_000 } },
      {
        test: {
          name: "real",
          include: ["test/real/**/*.test.js"],
          testTimeout: 300_000,
          hookTimeout: 300_000,
          globalSetup: "test/real/readable-checkout.js",
        },
      },
    ],
  },
});
