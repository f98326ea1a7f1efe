import { type Field, fieldOf } from '../text/field.ts';

export type Option = { value: string; label: string };

/**
 * Enter saves from a `line` or a `note`, though a note can hold line breaks. In a `list` it starts the next item,
 * and saves from an empty one. In a `text` it only breaks the line.
 */
type TextKind = 'line' | 'note' | 'list' | 'text';

/** A hidden input keeps its value, and is shown when the person asks for more. */
type Labelled = { name: string; label: string; isHidden?: boolean };
export type TextInput = Labelled & {
  kind: TextKind;
  field: Field;
  placeholder: string;
  hint?: (text: string) => string[];
};
/** `preset` is the value that suits the other inputs. The choice follows it, unless the person has picked another. */
export type ChoiceInput = Labelled & {
  kind: 'choice';
  options: Option[];
  index: number;
  preset?: (value: FormValues) => string;
};
export type FormInput = TextInput | ChoiceInput;
export type FormValues = (name: string) => string;

export type Form = {
  kind: 'form';
  title: string;
  /** At the right end of the top border. */
  note?: string;
  /** What the person should know before Enter. It stays in sight below the fields, and may be empty. */
  remark?: (value: FormValues) => string;
  /** What Enter does, if that is not to save. A form that starts something holds no text that is worth keeping. */
  verb?: 'start' | 'send';
  inputs: FormInput[];
  focus: number;
  /** `changed` names inputs. If it throws, the form stays open and shows why. */
  submit: (value: FormValues, changed: string[]) => Promise<void>;
  /** The values that it was made with. */
  initial: FormValues;
  /** Closing it asks first. Other forms keep their text for the next time, but a kept edit would go out of date. */
  isEdit?: boolean;
  error?: string | undefined;
};

/** One without `run` only closes the menu. */
export type MenuItem = { label: string; detail?: string; key?: string; run?: () => void | Promise<void> };
export type Menu = {
  kind: 'menu';
  title: string;
  text: string;
  isMarkdown?: boolean;
  items: MenuItem[];
  index: number;
  cancel?: () => void;
};
export type KeySection = { title: string; rows: Array<{ keys: string; help: string }> };
export type KeyNow = { keys: string; help: string; brief: string | undefined };
/** It opens on `now`, the keys that apply at the moment. Without those it lists all `sections`. */
export type Help = { kind: 'help'; now: KeyNow[] | undefined; sections: KeySection[]; top: number };
export type Dialog = Form | Menu | Help;

export function textInput(kind: TextKind, name: string, label: string, text = '', placeholder = ''): TextInput {
  return { kind, name, label, field: fieldOf(text), placeholder };
}

export function choiceInput(name: string, label: string, options: Option[], value: string): ChoiceInput {
  const index = options.findIndex((option) => option.value === value);
  return { kind: 'choice', name, label, options, index: Math.max(0, index) };
}

export function valuesOf(inputs: FormInput[]): FormValues {
  return (name) => {
    const input = inputs.find((each) => each.name === name);
    return (input?.kind === 'choice' ? input.options[input.index]?.value : input?.field.text) ?? '';
  };
}

/** The form's inputs, with `input` in place of the focused one. */
export function withInput({ inputs, focus }: Form, input: FormInput): FormInput[] {
  const changed = inputs.with(focus, input);
  const [before, after] = [valuesOf(inputs), valuesOf(changed)];
  return changed.map((each) =>
    each !== input && each.kind === 'choice' && each.preset?.(before) === before(each.name)
      ? { ...each, ...choiceInput(each.name, each.label, each.options, each.preset(after)) }
      : each,
  );
}

export function changedInputs({ inputs, initial }: Form): FormInput[] {
  return inputs.filter(({ name }) => valuesOf(inputs)(name) !== initial(name));
}
