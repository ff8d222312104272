import { useSyncExternalStore } from 'react';

/** The same width as in the style sheets. */
const phone = matchMedia('(max-width: 767px)');

function subscribe(notify: () => void) {
  phone.addEventListener('change', notify);
  return () => phone.removeEventListener('change', notify);
}

export const usePhone = (): boolean => useSyncExternalStore(subscribe, () => phone.matches);
