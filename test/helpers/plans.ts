// Results for a scripted planner.
import { QUESTION } from './commands.ts';

export const RULES = {
  key: 'rules',
  title: 'Add the rules',
  body: 'One\nTwo',
  acceptance: [{ text: 'It is there', check: 'test -e file-2' }],
};
export const FORM = { key: 'form', title: 'Add the form', acceptance: ['It shows', 'It sends'], dependsOn: ['rules'] };
export const MAIL = { key: 'mail', title: 'Send a mail', dependsOn: ['form'] };

export const planOf = (...tasks) => ({ epic: { name: 'Coupons', plan: 'Codes give a discount.' }, tasks });
export const ASKS = { question: QUESTION };

/** A step of the scripted agent. */
export const prints = (result) => `cat <<'END'\n${JSON.stringify(result)}\nEND`;
