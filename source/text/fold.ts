/** The form in which search compares: letter case and full-width forms don't matter. */
export function foldForSearch(text: string): string {
  return (/[\u0080-\uffff]/.test(text) ? text.normalize('NFKC') : text).toLowerCase();
}
