// What `doctor` says about the sandbox. Whoever has never met it is told nothing.
import { BOARD_FILE, type Problem, warning } from '../../model/board.ts';
import { describeChoice, describeQuestion, NO_CHOICE } from '../../model/team/sandbox.ts';
import { BoardFileError } from '../../store/board-errors.ts';
import { readSandboxChoice } from '../../store/work/sandbox.ts';

export function sandboxFindings(root: string): Problem[] {
  const { question } = readSandboxChoice(root);
  return question ? [warning(BOARD_FILE, `${describeQuestion(question)} Work waits for \`agboard sandbox\`.`)] : [];
}

/** The person's choice, if they have made one. It is kept by the board's ID, which a broken BOARD.md doesn't give. */
export function sandboxNote(root: string): string | undefined {
  try {
    const note = describeChoice(readSandboxChoice(root));
    return note === describeChoice(NO_CHOICE) ? undefined : note;
  } catch (error) {
    if (error instanceof BoardFileError) return undefined;
    throw error;
  }
}
