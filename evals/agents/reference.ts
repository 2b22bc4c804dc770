import { READING_SKILLS } from "./reading.ts";
import type { Script } from "./script.ts";
import { WRITING_SKILLS } from "./writing.ts";

/**
 * A script, written for these prompts. It shows that each case can be solved from the tools' results alone, and says
 * nothing of how a model would do.
 */
export const referenceAgent: Script = (request) => {
  const skill = [...READING_SKILLS, ...WRITING_SKILLS].find(([cue]) => cue.test(request.prompt));
  if (!skill) throw new Error("The reference agent has no skill for this prompt.");
  return skill[1](request);
};
