import type { Prose } from "../i18n/prose.ts";
import type { Command } from "./command.ts";

export interface CommandEntry {
  summary: Prose;
  load(): Promise<{ command: Command }>;
}

export const COMMANDS: Readonly<Record<string, CommandEntry>> = {
  serve: {
    summary: { en: "Serve MCP over HTTP or stdio (the default)", ru: "Запустить MCP по HTTP или stdio (по умолчанию)" },
    load: () => import("./serve.ts"),
  },
  setup: {
    summary: { en: "Add the server to an MCP client", ru: "Добавить сервер в клиент MCP" },
    load: () => import("./setup.ts"),
  },
  doctor: {
    summary: { en: "Check the configuration", ru: "Проверить настройки" },
    load: () => import("./doctor.ts"),
  },
  selftest: {
    summary: { en: "Prove that this copy works, offline", ru: "Проверить эту копию программы без сети" },
    load: () => import("./selftest.ts"),
  },
  call: {
    summary: { en: "Run one tool and print its result", ru: "Вызвать один инструмент и напечатать результат" },
    load: () => import("./call.ts"),
  },
  report: {
    summary: {
      en: "Print the support report, or write it as a page",
      ru: "Напечатать отчёт или сохранить его страницей",
    },
    load: () => import("./report.ts"),
  },
  sync: {
    summary: { en: "Copy the whole history to disk, for search", ru: "Скопировать всю историю на диск для поиска" },
    load: () => import("./sync.ts"),
  },
  eval: {
    summary: { en: "Run the agent eval with scripts, offline", ru: "Прогнать задания для агентов скриптами, без сети" },
    load: () => import("./eval.ts"),
  },
  "eval:model": {
    summary: { en: "Run the agent eval with a model", ru: "Проверить модель на заданиях для агентов" },
    load: async () => ({ command: (await import("./eval_model.ts")).modelCommand }),
  },
  "eval:selection": {
    summary: { en: "Check which tool a model picks first", ru: "Проверить, какой инструмент модель выберет первым" },
    load: async () => ({ command: (await import("./eval_model.ts")).selectionCommand }),
  },
};
