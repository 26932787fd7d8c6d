package api

func (s *server) alertRoutes() {}
