import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

const OFFICE = "http://localhost:7891";

export default defineConfig({
  plugins: [react()],
  build: {
    // The content security policy admits files, but no fonts or scripts as data: URLs.
    assetsInlineLimit: 0,
    // In kB before compression: about 250 kB gzipped.
    chunkSizeWarningLimit: 800,
    // The bundle ships in the wheel, so its libraries' notices must too.
    license: { fileName: "assets/licenses.md" },
  },
  // `npm run dev` fronts a running office, which answers only to its own Host and Origin.
  server: { proxy: { "/api": { target: OFFICE, changeOrigin: true, headers: { Origin: OFFICE } } } },
});
