// The Inbox's question of what the project's confined commands may reach.

import {
  describeChoice,
  describeQuestion,
  SANDBOX_ANSWERS,
  type SandboxAnswer,
  type SandboxQuestion,
} from '../../../model/team/sandbox.ts';
import { loadOperations, showTeam } from '../../actions/changes.ts';
import { outputLines } from '../../content/work.ts';
import { askForText, openMenu } from '../../dialogs/actions.ts';
import { sessionOf } from '../../jobs/background.ts';
import type { Ui } from '../../state/state.ts';
import { bold, type Line, span } from '../../text/line.ts';
import { hang, paragraph } from '../../text/wrap.ts';

const OUTPUT_LINES = 12;

export function sandboxLines(question: SandboxQuestion, width: number): Line[] {
  return [
    ...paragraph(`${describeQuestion(question)} What should its commands get on this machine?`, width, { bold: true }),
    [],
    ...SANDBOX_ANSWERS.flatMap(({ label }, index) =>
      hang([bold(`${index + 1} `, 'accent')], paragraph(label, width - 2)),
    ),
    [],
    ...hang([span('$ ', 'faint')], paragraph(question.command, width - 2, 'code')),
    ...outputLines(question.output, width, OUTPUT_LINES),
  ];
}

async function send(ui: Ui, answer: SandboxAnswer): Promise<void> {
  const { answerSandbox, readSandboxChoice, withApproval } = await loadOperations();
  await answerSandbox(withApproval(sessionOf(ui)), [answer], process.cwd());
  showTeam(ui, { sandboxQuestion: null });
  ui.say(`The sandbox is ${describeChoice(readSandboxChoice(ui.state.board.root))}.`);
}

/** Each digit opens a dialog, so that no single key can widen the sandbox. */
export function pickSandboxAnswer(ui: Ui, digit: string): void {
  const { kind, label = '' } = SANDBOX_ANSWERS[Number(digit) - 1] ?? {};
  if (!kind) return;
  if (kind === 'read' || kind === 'write') {
    askForText(ui, { title: label, label: 'Path', placeholder: '~/.cache/tool' }, (path) => send(ui, { kind, path }));
  } else {
    const text = 'This holds for this project on this machine. `agboard sandbox --reset` takes it back.';
    openMenu(ui, {
      title: 'The sandbox',
      text,
      items: [{ label: 'Not now' }, { label, run: () => send(ui, { kind }) }],
    });
  }
}
