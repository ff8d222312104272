/** The lists behind the pickers, read whole. */
import { useQuery } from '@tanstack/react-query';
import { MINUTE } from '../../domain/clock.js';
import { api, everyPage } from './client.js';

const useWhole = <Item>(name: string, queryFn: () => Promise<Item[]>) =>
  useQuery({ queryKey: [name], queryFn, staleTime: MINUTE });

export const useColleagues = () =>
  useWhole('colleagues', () => everyPage((init) => api.GET('/v1/colleagues', init)));

export const useDepartments = () =>
  useWhole('departments', () => everyPage((init) => api.GET('/v1/departments', init)));

export const useTags = () => useWhole('tags', () => everyPage((init) => api.GET('/v1/tags', init)));
