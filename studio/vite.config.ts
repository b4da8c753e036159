import { defineConfig } from "vite";

export default defineConfig({
  // Relative addresses let any folder of any static host serve it.
  base: "./",
  build: {
    target: "es2022",
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 800,
    license: { fileName: "licences.md" },
  },
  worker: { format: "es" },
});
